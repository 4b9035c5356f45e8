"""The right pane: one article."""
