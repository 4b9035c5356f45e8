"""Starting Winnow from outside: the applications menu, and the demo."""

import re
import sys
import sysconfig
from pathlib import Path

import platformdirs
from PySide6.QtCore import QFile, QProcess, QStandardPaths

from reader.messages import Message, WinnowError, tr
from ui.style.theme import resource_path

IS_SUPPORTED = sys.platform in ("linux", "win32")
_COMMAND = [sys.executable, "-P", "-m", "ui"]


def open_demo() -> None:
    QProcess.startDetached(_COMMAND[0], [*_COMMAND[1:], "--demo"])


def _quoted(argument: str) -> str:
    """As the Desktop Entry Specification quotes an argument, and then escapes the whole value."""
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", argument).replace("\\", "\\\\").replace("%", "%%") + '"'


def _install_desktop_entry() -> None:
    data = platformdirs.user_data_path()
    entry = [
        "[Desktop Entry]",
        "Type=Application",
        "Name=Winnow",
        f"Comment={tr('A feed reader that shows each story once.')}",
        f"Exec={' '.join(map(_quoted, _COMMAND))}",
        "Icon=winnow",
        "Categories=Network;Feed;News;",
    ]
    for path, content in (
        (data / "icons/hicolor/scalable/apps/winnow.svg", resource_path("icons", "winnow.svg").read_bytes()),
        (data / "applications/winnow.desktop", "\n".join([*entry, ""]).encode()),
    ):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def _install_shortcut() -> None:
    program = QFile(str(Path(sysconfig.get_path("scripts"), "winnow-gui.exe")))  # it opens no console
    menu = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.ApplicationsLocation)
    Path(menu, "Winnow.lnk").unlink(missing_ok=True)
    if not program.link(str(Path(menu, "Winnow.lnk"))):
        raise OSError(program.errorString())


def install() -> str:
    """Returns the sentence that says it is done."""
    try:
        (_install_shortcut if sys.platform == "win32" else _install_desktop_entry)()
    except OSError as error:
        raise WinnowError(Message("The menu entry cannot be written: {cause}.", cause=str(error))) from None
    return tr("Winnow is now in the applications menu")
