"""The page on the phone, and its JSON API."""
