"""Starting Winnow's own processes and other programs, alike from source and from a frozen (PyInstaller) build."""

import gc
import os
import sys
from pathlib import Path

# A frozen build points these at its own libraries and plug-ins, which other programs must not load.
_SEARCH_PATHS = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH")
_BOOTLOADER_PREFIX = "_PYI_"

_bundle_variables: dict[str, str] = {}


def is_frozen() -> bool:
    return bool(getattr(sys, "frozen", False))


def collect_garbage_rarely() -> None:
    gc.set_threshold(100_000)  # rows and entries come by the ten thousand, and form no cycles


def command(module: str, *arguments: str) -> list[str]:
    """The command line that runs one of our modules. A frozen build has one entry point for them all."""
    # -P: a folder named "reader" in the working directory must not shadow ours.
    return [sys.executable, *arguments] if is_frozen() else [sys.executable, "-P", "-m", module, *arguments]


def worker_environment() -> dict[str, str]:
    """The environment in which a child finds the same code and libraries as this process."""
    if is_frozen():
        return os.environ | _bundle_variables
    return os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}


def restore_system_environment() -> None:
    """Take a frozen build's paths out of the environment that browsers and other programs inherit.

    This process keeps its libraries, since the loader read its path at start-up. Call it once Qt has found its
    plug-ins.
    """
    if not is_frozen():
        return
    bundle = str(getattr(sys, "_MEIPASS", Path(sys.executable).parent))
    for name in [name for name in os.environ if name in _SEARCH_PATHS or name.startswith(_BOOTLOADER_PREFIX)]:
        value = os.environ.pop(name)
        _bundle_variables.setdefault(name, value)
        others = [path for path in value.split(os.pathsep) if not (path + os.sep).startswith(bundle + os.sep)]
        if others and name in _SEARCH_PATHS:
            os.environ[name] = os.pathsep.join(others)
