"""Fetches Miniflux and newsboat from newer Debian releases, for the sync tests and the benchmarks.

    python -m tools.debian_packages [NAME ...]

Packages come from the mirror that apt already uses, and are unpacked into a cache folder: nothing is installed.
WINNOW_TEST_PROGRAMS names another folder.
"""

import argparse
import getpass
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import platformdirs

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


class Package(NamedTuple):
    release: str
    name: str
    version: str  # how it must begin
    with_libraries: bool = False


PACKAGES = {
    "miniflux-2.2": Package("trixie", "miniflux", "2.2.6"),
    "miniflux-2.3": Package("forky", "miniflux", "2.3"),
    "newsboat": Package("trixie", "newsboat", "2.36", with_libraries=True),
}


def folder(name: str) -> Path:
    cache = os.environ.get("WINNOW_TEST_PROGRAMS") or platformdirs.user_cache_path("winnow-test-programs")
    return Path(cache) / name


def command(name: str) -> list[str] | None:
    """How to run a program of PACKAGES, or None if it has not been fetched."""
    root, package = folder(name), PACKAGES[name]
    program = root / "usr" / "bin" / package.name
    if not program.exists():
        return None
    if not package.with_libraries:
        return [str(program)]
    loader = next(root.glob("usr/lib/*/ld-linux*.so.*"))  # the release's own, since its C library is newer
    return [str(loader), "--library-path", f"{loader.parent}:{loader.parent.parent}", str(program)]


def fetch(name: str) -> None:
    """Download and unpack a program, unless it is there."""
    if command(name):
        return
    package, target = PACKAGES[name], folder(name)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        work = Path(scratch)
        archives = _download(package, work)
        if not any(archive.name.startswith(f"{package.name}_{package.version}") for archive in archives):
            raise SystemExit(f"Debian {package.release} no longer has {package.name} {package.version}.")
        for archive in archives:
            subprocess.run(["dpkg-deb", "--extract", archive, work / "root"], check=True)
        shutil.rmtree(target, ignore_errors=True)
        (work / "root").rename(target)


def _download(package: Package, work: Path) -> list[Path]:
    """Run apt with lists and a state of its own, in which nothing counts as installed."""
    (work / "sources.list").write_text(f"deb [signed-by={KEYRING}] {mirror()} {package.release} main\n")
    (work / "status").touch()
    for part in ("lists", "archives"):
        (work / part / "partial").mkdir(parents=True)
    options = {
        "Dir::Etc::sourcelist": work / "sources.list",
        "Dir::Etc::sourceparts": "-",
        "Dir::State::lists": work / "lists",
        "Dir::State::status": work / "status",
        "Dir::Cache": work,
        "Acquire::Languages": "none",
        "Debug::NoLocking": "true",
        "APT::Sandbox::User": getpass.getuser(),  # apt's own user cannot enter the cache folder
    }
    apt = ["apt-get", "-qq", *(f"-o{option}={value}" for option, value in options.items())]
    subprocess.run([*apt, "update", "--error-on=any"], check=True)
    action = ["install", "--download-only", "--no-install-recommends"] if package.with_libraries else ["download"]
    subprocess.run([*apt, *action, package.name], check=True, cwd=work / "archives")
    return sorted((work / "archives").glob("*.deb"))


def mirror() -> str:
    """The address of the Debian mirror that apt uses."""
    query = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
    addresses = subprocess.check_output(query, text=True).split()
    return next(address for address in addresses if "security" not in address)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(PACKAGES)}; all by default")
    names = parser.parse_args().names or list(PACKAGES)
    if unknown := set(names) - PACKAGES.keys():
        parser.error(f"unknown: {', '.join(sorted(unknown))}")
    for name in names:
        fetch(name)
        print(name, folder(name))


if __name__ == "__main__":
    main()
