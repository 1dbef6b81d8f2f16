"""From audio to a transcript with speakers. Models are reached through an `ask` function."""
