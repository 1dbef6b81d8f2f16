"""The fetcher: sources from the internet for a cross-check. It never sees the library."""
