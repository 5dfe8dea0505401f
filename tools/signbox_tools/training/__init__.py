"""Builds packs."""
