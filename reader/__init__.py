"""The whole product without Qt."""

__version__ = "0.2.5"
