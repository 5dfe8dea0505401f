"""Measures packs on people whom they were not trained on."""
