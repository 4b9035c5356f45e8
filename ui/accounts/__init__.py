"""Accounts on sync servers in the window."""
