"""Builds the packages for this system: an archive and a .deb on Linux, an installer on Windows, a disk image on macOS.

    python3 -m tools.packaging.build

It needs only Python, and installs the rest into an environment of its own, so that nothing else is bundled.
"""

import argparse
import importlib
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from tools.packaging import HERE, ROOT, prerequisites

MAX_BYTES = 80_000_000
SYSTEMS = {"linux": "linux", "win32": "windows", "darwin": "macos"}


def build_in_new_environment(output: Path, work: Path) -> int:
    venv.create(work / "venv", with_pip=True, symlinks=sys.platform != "win32")
    python = work / "venv" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", "--no-compile", f"{ROOT}[package]"], check=True)
    return subprocess.call([python, "-E", "-m", __spec__.name, "--this-environment", "--output", output], cwd=ROOT)


def freeze(work: Path) -> Path:
    """Returns the folder in which PyInstaller left the program."""
    options = ["--noconfirm", "--log-level=WARN", f"--distpath={work / 'frozen'}", f"--workpath={work / 'analysis'}"]
    subprocess.run([sys.executable, "-m", "PyInstaller", *options, HERE / "winnow.spec"], check=True, cwd=ROOT)
    program = work / "frozen" / "winnow" / "winnow"
    subprocess.run([program, "--data-dir", work / "trial", "refresh"], check=True, stdout=subprocess.DEVNULL)
    return work / "frozen"


def build(output: Path, work: Path) -> int:
    system = importlib.import_module(f"tools.packaging.{SYSTEMS[sys.platform]}")
    output.mkdir(parents=True, exist_ok=True)
    sizes = {package: package.stat().st_size for package in system.pack(freeze(work), output)}
    for package, size in sizes.items():
        print(f"{package}: {size / 1e6:.1f} MB")
    if max(sizes.values()) > MAX_BYTES:
        raise SystemExit(f"A package is larger than the limit of {MAX_BYTES / 1e6:.0f} MB.")
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--output", type=Path, default=ROOT / "dist", help="the folder for the packages")
    parser.add_argument("--this-environment", action="store_true", help="use this Python, which has .[package]")
    options = parser.parse_args()
    prerequisites.check()
    with tempfile.TemporaryDirectory(prefix="winnow-build-") as work:
        return (build if options.this_environment else build_in_new_environment)(options.output.resolve(), Path(work))


if __name__ == "__main__":
    raise SystemExit(main())
