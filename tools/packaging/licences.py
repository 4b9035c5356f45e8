"""The licences of everything in the frozen program, as one text. A file of unknown origin stops the build."""

import os
import platform
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distributions
from pathlib import Path

from tools.packaging import HERE, NAME, ROOT, VERSION
from tools.packaging.contents import is_from_linux

_LICENCE_FILE = re.compile(
    r"(?i)\.dist-info/licenses/|(^|/)(licen[cs]e|copying|(thirdparty)?notice)[^/]*(?<!\.py)(?<!\.pyc)$"
)
_COMMON_LICENCE = re.compile(r"/usr/share/common-licenses/[\w.+-]*\w")
_MICROSOFT_RUNTIME = re.compile(r"(?i)(vcruntime|msvcp)140.*\.dll")  # its terms are in Python's licence for Windows
# The texts in licences/, for what a package bundles without its terms.
_SUPPLEMENTS = {
    "pyside6-essentials": ("qt", "LGPL-3.0", "GPL-3.0", "qt-third-party", "icu"),
    "shiboken6": ("qt",),
    "latex2mathml": ("latex2mathml",),
    "ziamath": ("stix",),
    "ziafont": ("dejavu",),
}


def notice(bundled: Iterable[Path]) -> str:
    """`bundled` are the files from which the program is made."""
    sections = {"Lucide icons": [ROOT / "resources" / "icons" / "lucide" / "LICENSE"]}
    sections["MiniLM"] = [ROOT / "resources" / "same_story" / "NOTICE.txt"]
    sections[f"Python {platform.python_version()}"] = [_python_licence()]
    owners = {os.path.abspath(str(file.locate())): each for each in distributions() for file in each.files or ()}  # noqa: PTH100
    packages = set()
    for file in set(bundled):
        if owner := owners.get(str(file)):
            packages.add(owner)
        elif is_from_linux(file):
            title, texts = _debian_package(file)
            sections[title] = texts
        elif not _is_ours_or_pythons(file) and not _MICROSOFT_RUNTIME.fullmatch(file.name):
            raise SystemExit(f"{file} would be bundled, but its licence is not known.")
    sections |= {f"{each.name} {each.version}": _python_package(each) for each in packages if each.name != NAME}
    titles = sorted(sections, key=str.lower)
    parts = [f"Winnow {VERSION} includes the following. Their licences come below.\n", *titles]
    for title in titles:
        parts += ["", "=" * 78, title, "=" * 78]
        parts += dict.fromkeys(file.read_text(encoding="utf-8", errors="replace") for file in sections[title])
    return "\n".join(parts)


def _is_ours_or_pythons(file: Path) -> bool:
    if file.is_relative_to(sysconfig.get_path("purelib")):
        return False
    is_pythons = file.resolve().is_relative_to(Path(sys.base_prefix).resolve()) or file.name == "base_library.zip"
    return is_pythons or file.is_relative_to(ROOT)


def _python_licence() -> Path:
    return Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib"), "LICENSE.txt")


def _python_package(package: Distribution) -> list[Path]:
    supplements = _SUPPLEMENTS.get(package.name.lower().replace("_", "-"), ())
    texts = [Path(str(file.locate())) for file in package.files or () if _LICENCE_FILE.search(file.as_posix())]
    texts += [HERE / "licences" / f"{name}.txt" for name in supplements]
    if not texts:
        raise SystemExit(f"{package.name} comes without its licence; add the text to {HERE / 'licences'}.")
    return texts


def _debian_package(library: Path) -> tuple[str, list[Path]]:
    """The package that a library of the system comes from, and its copyright file with the texts that it cites."""
    file = library.resolve()
    name = _dpkg("--search", f"*/{file.parent.name}/{file.name}").partition(": ")[0]
    copyright = Path("/usr/share/doc", name.partition(":")[0], "copyright")
    cited = sorted(set(_COMMON_LICENCE.findall(copyright.read_text(encoding="utf-8"))))
    return _dpkg("--show", "--showformat=${Package} ${Version}", name), [copyright, *map(Path, cited)]


def _dpkg(*arguments: str) -> str:
    return subprocess.check_output(["dpkg-query", *arguments], text=True)
