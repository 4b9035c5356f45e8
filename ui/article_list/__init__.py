"""The middle pane: the articles of one source."""
