"""The macOS disk image, which holds the app beside a link to Applications."""

import platform
import shutil
import subprocess
from pathlib import Path

from tools.packaging import LICENCES, NAME, VERSION


def pack(frozen: Path, output: Path) -> list[Path]:
    volume = frozen / "volume"
    volume.mkdir()
    app = (frozen / "Winnow.app").rename(volume / "Winnow.app")
    shutil.copyfile(app / "Contents" / "Resources" / LICENCES, volume / LICENCES)
    (volume / "Applications").symlink_to("/Applications")
    package = output / f"{NAME}-{VERSION}-macos-{platform.machine()}.dmg"
    options = ["-volname", "Winnow", "-fs", "HFS+", "-format", "ULMO", "-ov"]
    subprocess.run(["hdiutil", "create", *options, "-srcfolder", volume, package], check=True)
    return [package]
