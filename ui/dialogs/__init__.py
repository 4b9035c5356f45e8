"""Dialogs about feeds and about Winnow itself."""
