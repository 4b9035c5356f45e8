"""Icons, styles, translations and demo feeds, loaded with importlib.resources."""
