"""From bytes to articles: feed formats, sanitising, full text and pictures."""
