"""On Linux, Qt needs libraries from the system. Without one it aborts, so look first and name the package."""

import builtins
import ctypes
import importlib
import os
import re
import sys
from pathlib import Path
from types import ModuleType

from reader.messages import Message, WinnowError

# Where Debian's name is not the library's name with its version attached.
_DEBIAN = {"libglib-2.0": "libglib2.0-0", "libgthread-2.0": "libglib2.0-0", "libz": "zlib1g"}
_USUAL = "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon0"
_USUAL_WITH_X11 = "libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libsm6"


def debian_package(name: str, version: str) -> str:
    return _DEBIAN.get(name) or f"{name.lower()}{'-' if name[-1].isdigit() else ''}{version}"


def import_widgets() -> ModuleType:
    """PySide6 hooks all later imports to read their source, for `__feature__` switches that Winnow does not use."""
    plain_import = builtins.__import__
    try:
        return importlib.import_module("PySide6.QtWidgets")
    finally:
        builtins.__import__ = plain_import


def check_qt() -> None:
    if sys.platform != "linux":
        import_widgets()
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    try:
        widgets = import_widgets()
        if platform == "xcb":
            ctypes.CDLL(str(Path(widgets.__file__ or "").parent / "Qt/plugins/platforms/libqxcb.so"))
    except (ImportError, OSError) as error:
        missing = re.search(r"(lib[\w.+-]+?)\.so\.(\d+): cannot open", str(error))
        if not missing:
            raise
        package = debian_package(missing[1], missing[2])
        usual = f"{_USUAL} {_USUAL_WITH_X11 if platform == 'xcb' else ''}".split()
        raise WinnowError(
            Message(
                "Qt needs {library} from the package {package}; on Debian or Ubuntu, run: sudo apt install {packages}",
                library=f"{missing[1]}.so.{missing[2]}",
                package=package,
                packages=" ".join(dict.fromkeys([package, *usual])),
            )
        ) from None
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        raise WinnowError(Message("There is no display for the window; “winnow --help” lists what works without one."))
