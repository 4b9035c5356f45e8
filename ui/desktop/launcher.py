"""Starting Winnow from outside: the applications menu, and the demo."""

import re
import sys
from importlib.metadata import files
from pathlib import Path

import platformdirs
from PySide6.QtCore import QFile, QProcess, QStandardPaths

from reader import program
from reader.messages import Message, WinnowError, tr
from ui.style.theme import resource_path

IS_SUPPORTED = sys.platform in ("linux", "win32")


def open_demo() -> None:
    executable, *arguments = program.command("ui", "--demo")
    QProcess.startDetached(executable, arguments)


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
        f"Exec={' '.join(map(_quoted, program.command('ui')))}",
        "Icon=winnow",
        "Categories=Network;Feed;News;",
    ]
    for path, content in (
        (data / "icons/hicolor/scalable/apps/winnow.svg", resource_path("icons", "winnow.svg").read_bytes()),
        (data / "applications/winnow.desktop", "\n".join([*entry, ""]).encode()),
    ):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def window_program() -> Path:
    """The program that opens the window without a console, wherever pip recorded that it put it."""
    if program.is_frozen():
        return Path(sys.executable)
    for file in files("winnow-reader") or ():
        if file.stem == "winnow-gui":
            return Path(str(file.locate())).resolve()
    raise FileNotFoundError("winnow-gui")


def _install_shortcut() -> None:
    target = QFile(str(window_program()))
    shortcut = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.ApplicationsLocation), "Winnow.lnk")
    shortcut.unlink(missing_ok=True)
    if not target.link(str(shortcut)):
        raise OSError(target.errorString())


def install() -> str:
    """Returns the sentence that says it is done."""
    try:
        (_install_shortcut if sys.platform == "win32" else _install_desktop_entry)()
    except OSError as error:
        raise WinnowError(Message("The menu entry cannot be written: {cause}.", cause=str(error))) from error
    return tr("Winnow is now in the applications menu")
