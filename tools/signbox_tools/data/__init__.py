"""Labelled recordings, and the landmarks taken from them."""
