"""The conversation between a customer and a clerk: one state machine, one view."""
