"""Starting Winnow from outside: the applications menu, and the demo."""

import re
import sys
from pathlib import Path

import platformdirs
from PySide6.QtCore import QFile, QProcess, QStandardPaths

from reader import program
from reader.messages import Message, WinnowError, tr
from ui.style.theme import resource_path

# The .deb brings its own entry, and takes it away again.
IS_SUPPORTED = sys.platform in ("linux", "win32") and not (
    program.is_frozen() and sys.executable.startswith("/usr/lib/")
)


def open_demo() -> None:
    executable, *arguments = program.command("ui", "--demo")
    QProcess.startDetached(executable, arguments)


def _escaped(value: str) -> str:
    return value.replace("\\", "\\\\")


def _quoted(argument: str) -> str:
    """As the Desktop Entry Specification quotes an argument of `Exec`."""
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", argument).replace("%", "%%") + '"'


def desktop_entry(command: list[str]) -> str:
    """The text of winnow.desktop."""
    lines = [
        "[Desktop Entry]",
        "Type=Application",
        "Name=Winnow",
        f"Comment={tr('A feed reader that shows each story once.')}",
        f"Exec={_escaped(' '.join(map(_quoted, command)))}",
        f"TryExec={_escaped(command[0])}",  # menus hide the entry once the program has been deleted
        "Icon=winnow",
        "Categories=Network;Feed;News;",
        "Keywords=RSS;Atom;",
        "StartupWMClass=Winnow",
    ]
    return "".join(f"{line}\n" for line in lines)


def _install_desktop_entry() -> None:
    data, entry = platformdirs.user_data_path(), desktop_entry(program.command("ui"))
    for path, content in (
        (data / "icons/hicolor/scalable/apps/winnow.svg", resource_path("icons", "winnow.svg").read_bytes()),
        (data / "applications/winnow.desktop", entry.encode(errors="surrogateescape")),
    ):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def window_program() -> Path:
    """The program that opens the window on Windows without a console, wherever pip recorded that it put it."""
    if program.is_frozen():
        return Path(sys.executable).with_stem("winnow-gui")
    from importlib.metadata import files  # slow to load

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
