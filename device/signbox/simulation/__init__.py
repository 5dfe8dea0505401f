"""Simulated hands, for the demonstration, for training and for signs that have no recordings."""
