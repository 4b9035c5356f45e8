"""The steps that take a fetched item to a listed article."""
