"""Keeping a library and an account on a Google Reader server in step, both ways."""
