"""Hands in, spelled text out."""
