"""Asking where to save something whose name a publisher chose."""

import re
from pathlib import Path

from PySide6.QtCore import QStandardPaths, QUrl
from PySide6.QtWidgets import QFileDialog, QWidget

_FORBIDDEN = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*\u200e\u200f\u202a-\u202e\u2066-\u2069]')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.I)  # Windows reserves these names
_LONGEST_STEM = 150  # bytes


def name_in(url: str) -> str:
    return QUrl(url).fileName()


def file_name(stem: str, extension: str) -> str:
    """A name that every system allows, and that cannot lead to another folder."""
    stem = " ".join(_FORBIDDEN.sub(" ", stem).split())
    stem = stem.encode(errors="replace")[:_LONGEST_STEM].decode(errors="ignore").strip(". ")
    return ("_" if not stem or _DEVICE.match(stem) else "") + stem + _FORBIDDEN.sub("", extension)[:12]


def ask_where(parent: QWidget, title: str, stem: str, extension: str) -> Path | None:
    downloads = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DownloadLocation))
    folder = downloads if downloads.is_dir() else Path.home()
    name, _ = QFileDialog.getSaveFileName(parent, title, str(folder / file_name(stem, extension)))
    return Path(name) if name else None
