"""Same story: the same page, the same text, or the same news in other words."""
