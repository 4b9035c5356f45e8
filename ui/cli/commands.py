"""The old name of the output module."""

from ui.cli.output import complain

__all__ = ["complain"]
