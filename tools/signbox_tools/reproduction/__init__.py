"""The two papers' experiments, rerun beside the product."""
