"""Speaking, and the clerk's dictation."""
