"""Words, dates and the language of the interface."""
