"""A pack is a language as data."""
