"""Editors, pages and the log for filters and rules."""
