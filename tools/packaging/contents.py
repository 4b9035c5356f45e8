"""What goes into the frozen program, where PyInstaller would find too little or too much."""

import re
import sys
from pathlib import Path, PurePath

from reader.messages import LANGUAGES
from tools.packaging import ROOT

Entry = tuple[str, str, str]  # PyInstaller's: the name in the bundle, the source, and the kind

UNUSED_MODULES = ["tkinter", "setuptools", "pip", "polib", "readline", "curses", "dbm", "pydoc_data", "PIL.ImageQt"]

_PACKAGES_WITH_DATA = ("latex2mathml", "trafilatura", "ziafont", "ziamath")
_RECORDS_OF_PIP = (".dist-info/RECORD", ".dist-info/direct_url.json")  # they name folders of the machine that builds

# Pillow decodes the pictures of articles, and Python speaks TLS. The plug-ins for phones and kiosks go too.
_UNUSED_OF_QT = re.compile(
    r"""plugins/(egldeviceintegrations|generic|tls)/
    | plugins/imageformats/(lib)?q(icns|pdf|tga|tiff|wbmp|webp)\b
    | plugins/platforms/(lib)?q(eglfs|linuxfb|minimal|minimalegl|vkkhrdisplay|vnc|direct2d)\b
    | virtualkeyboard | opengl32sw | Qt6?(EglF|Pdf|Qml|Quick)""",
    re.VERBOSE | re.IGNORECASE,
)
# Its module for Python holds the whole runtime, so the library for other languages is not needed.
_UNUSED_OF_ONNX = re.compile(r"capi/(lib)?onnxruntime\.(so|dll|[\d.]*dylib)|^libonnxruntime\.")
_PART_OF_WINDOWS = re.compile(r"api-ms-win-|ucrtbase", re.IGNORECASE)
_QT_TRANSLATION = re.compile(r"translations/(.+)\.qm")

_LINUX_LIBRARY = re.compile(r"(/usr)?/lib(64)?/(?!python3).+")
# Of Linux's own libraries, those that differ between distributions or that a desktop may lack. The others (fonts,
# graphics, GTK, D-Bus, C++ and what they use) have to match the user's settings and drivers, and are not bundled.
_BUNDLED_FROM_LINUX = re.compile(
    r"lib(python3[\d.]*|ssl|crypto|sqlite3|ffi|bz2|mpdec"
    r"|xcb-(cursor|icccm|image|keysyms|render-util|util))\.so"
)


def own_modules() -> list[str]:
    """All of them, since some are imported by name, or only when a worker unpickles a call."""
    files = (file.relative_to(ROOT) for package in ("reader", "ui") for file in (ROOT / package).rglob("[!_]*.py"))
    return [".".join(file.with_suffix("").parts) for file in files] + ["resources"]


def data_files() -> list[tuple[str, str]]:
    """Each file, and its folder in the bundle."""
    from PyInstaller.utils.hooks import collect_data_files

    migrations = (ROOT / "reader" / "storage" / "migrations").glob("[0-9]*")  # the Python ones are listed as files too
    resources = (file for file in (ROOT / "resources").rglob("*.*") if file.suffix not in (".po", ".py", ".pyc"))
    own = [(str(file), str(file.parent.relative_to(ROOT))) for file in (*migrations, *resources) if file.is_file()]
    return own + [entry for package in _PACKAGES_WITH_DATA for entry in collect_data_files(package)]


def is_from_linux(source: Path) -> bool:
    """Whether a file is a library of the system that builds, rather than of Python or one of its packages."""
    return sys.platform == "linux" and bool(_LINUX_LIBRARY.fullmatch(source.as_posix()))


def _is_needed(name: str, source: str) -> bool:
    name = PurePath(name).as_posix()
    if translation := _QT_TRANSLATION.search(name):
        return translation[1] in [f"qtbase_{language}" for language in LANGUAGES]
    if is_from_linux(Path(source)):
        return bool(_BUNDLED_FROM_LINUX.match(name))
    return not (
        _UNUSED_OF_QT.search(name)
        or _UNUSED_OF_ONNX.search(name)
        or _PART_OF_WINDOWS.match(name)
        or name.endswith(_RECORDS_OF_PIP)
    )


def needed(entries: list[Entry]) -> list[Entry]:
    return [(name, source, kind) for name, source, kind in entries if _is_needed(name, source)]
