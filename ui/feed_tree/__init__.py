"""The sidebar: sources, their unread counts, and what can be done to them."""
