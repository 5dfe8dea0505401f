"""Hands in, taught word signs out."""
