"""The Windows installer, made with NSIS."""

import platform
import subprocess
from pathlib import Path

from tools.packaging import HERE, LICENCES, NAME, VERSION, icons
from tools.packaging.prerequisites import makensis


def pack(frozen: Path, output: Path) -> list[Path]:
    program = frozen / "winnow"
    (program / "_internal" / LICENCES).rename(program / LICENCES)
    package = output / f"{NAME}-{VERSION}-windows-{platform.machine().lower()}.exe"
    values = {"VERSION": VERSION, "PROGRAM": program, "ICON": icons.write(frozen / "winnow.ico"), "OUTPUT": package}
    defines = [f"-D{name}={value}" for name, value in values.items()]
    subprocess.run([makensis(), "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defines, HERE / "installer.nsi"], check=True)
    return [package]
