"""The whole product without Qt."""
