"""The user's corrections: carried out by code alone, and applied again after a redo."""
