"""What a build needs from the system. It is checked first, since the build takes minutes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tools.packaging import HERE


def check() -> None:
    if sys.platform == "win32":
        makensis()
    elif sys.platform == "darwin":
        if subprocess.run(["xcode-select", "--print-path"], capture_output=True).returncode:
            raise SystemExit("The build needs Apple's command line tools: xcode-select --install")
    else:
        packages = (HERE / "debian-packages.txt").read_text(encoding="utf-8").split()
        query = ["dpkg-checkbuilddeps", "-I", "-d", ", ".join(packages), os.devnull]
        if not shutil.which(query[0]) or subprocess.call(query):
            raise SystemExit(f"The build needs Debian or Ubuntu, and there: sudo apt install {' '.join(packages)}")


def makensis() -> str:
    """The compiler of the Windows installer."""
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    if found := shutil.which("makensis") or shutil.which("makensis", path=usual):
        return found
    raise SystemExit("The installer is made with NSIS, which is not installed.")
