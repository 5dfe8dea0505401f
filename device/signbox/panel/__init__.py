"""The portable unit's screen, buttons and LED."""
