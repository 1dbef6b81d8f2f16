"""The `aime` command."""
