"""The one HTTP client, its guards and its limits."""
