"""A new, minimal Debian system in a temporary folder. It takes root and debootstrap."""

import argparse
import ctypes
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tools.debian_packages import mirror

USER, HOME = "reader", "/home/reader"
_USER_ID = 1000
_PATH = "/usr/local/bin:/usr/sbin:/usr/bin"
_CLONE_NEWNS, _CLONE_NEWNET = 0x00020000, 0x40000000


class CleanSystem:
    def __init__(self, root: Path) -> None:
        self.root = root

    def path(self, inside: str) -> Path:
        return self.root / inside.lstrip("/")

    def as_root(self, *command: str, **variables: str) -> None:
        environment = {"PATH": _PATH, "LANG": "C.UTF-8", "DEBIAN_FRONTEND": "noninteractive"} | variables
        proxies = {name: value for name, value in os.environ.items() if name.lower().endswith("_proxy")}
        inside = ["chroot", str(self.root), *command]
        done = subprocess.run(
            inside, env=environment | proxies, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        if done.returncode:
            raise SystemExit(f"{done.stdout}\n{' '.join(command)} failed.")

    def install(self, *packages: str) -> None:
        self.as_root("apt-get", "install", "--yes", "--no-install-recommends", *packages)

    def user_command(self, *command: str, **variables: str) -> list[str]:
        """The command line that runs a program there as an ordinary user, with none of our environment."""
        environment = {"PATH": _PATH, "LANG": "C.UTF-8", "HOME": HOME, "XDG_RUNTIME_DIR": HOME} | variables
        enter = ["chroot", f"--userspec={USER}:{USER}", str(self.root), "env", "-i", f"--chdir={HOME}"]
        return [*enter, *(f"{name}={value}" for name, value in environment.items()), *command]


def add_options(parser: argparse.ArgumentParser, release: str) -> None:
    parser.add_argument("--release", default=release, help="of Debian; %(default)s by default")
    parser.add_argument("--mirror", help="of Debian; by default the one that apt uses")


@contextmanager
def clean_system(options: argparse.Namespace) -> Iterator[CleanSystem]:
    if sys.platform != "linux" or os.geteuid() or not shutil.which("debootstrap"):
        raise SystemExit("This has to run as root on Linux, with debootstrap installed.")
    _unshare(_CLONE_NEWNS)  # so that no mount outlives this process
    subprocess.run(["mount", "--make-rprivate", "/"], check=True)
    with tempfile.TemporaryDirectory(prefix="winnow-system-") as folder:
        system = CleanSystem(Path(folder))
        # In memory, which is quicker, and unmounting it cannot delete anything of the real system.
        subprocess.run(["mount", "-t", "tmpfs", "-o", "mode=755,size=4G", "tmpfs", folder], check=True)
        try:
            command = ["debootstrap", "--variant=minbase", options.release, folder, options.mirror or mirror()]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            subprocess.run(["mount", "-t", "proc", "proc", system.path("/proc")], check=True)
            subprocess.run(["mount", "-t", "sysfs", "-o", "ro", "sysfs", system.path("/sys")], check=True)
            system.path("/usr/sbin/policy-rc.d").write_text("#!/bin/sh\nexit 101\n")  # no package starts its service
            system.path("/usr/sbin/policy-rc.d").chmod(0o755)
            system.path("/dev/shm").chmod(0o1777)
            system.as_root("useradd", "--create-home", "--user-group", f"--uid={_USER_ID}", USER)
            system.as_root("apt-get", "update")
            yield system
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


def leave_network() -> None:
    """From now on, this thread and what it starts reach only a loopback of their own."""
    _unshare(_CLONE_NEWNET)
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


def _unshare(flags: int) -> None:
    if ctypes.CDLL(None, use_errno=True).unshare(flags):  # os.unshare comes with Python 3.12
        raise OSError(ctypes.get_errno(), "No namespace can be made")
