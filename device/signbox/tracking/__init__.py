"""Frames in, hands out."""
