"""The Windows installer, made with NSIS."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

from tools.packaging import HERE, LICENCES, NAME, VERSION, icons


def _makensis() -> str:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    if found := shutil.which("makensis") or shutil.which("makensis", path=usual):
        return found
    raise SystemExit("The installer is made with NSIS, which is not installed.")


def check_tools() -> None:
    _makensis()


def pack(frozen: Path, output: Path) -> list[Path]:
    program = frozen / "winnow"
    (program / "_internal" / LICENCES).rename(program / LICENCES)
    package = output / f"{NAME}-{VERSION}-windows-{platform.machine().lower()}.exe"
    values = {"VERSION": VERSION, "PROGRAM": program, "ICON": icons.write(frozen / "winnow.ico"), "OUTPUT": package}
    defines = [f"-D{name}={value}" for name, value in values.items()]
    subprocess.run([_makensis(), "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defines, HERE / "installer.nsi"], check=True)
    return [package]
