"""Builds the packages that need no Python, and tries them in clean systems. See docs/install.md."""

import tomllib
from pathlib import Path

from reader import __version__

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
NAME: str = PROJECT["name"]
VERSION = __version__
ICON = ROOT / "resources" / "icons" / "winnow.svg"
LICENCES = "LICENCES.txt"
