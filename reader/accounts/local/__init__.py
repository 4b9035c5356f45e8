"""Feeds that Winnow polls itself."""
