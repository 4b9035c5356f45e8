"""The Linux archive and the .deb. Both are built on Debian or Ubuntu."""

import platform
import re
import shutil
import subprocess
from pathlib import Path

from reader.messages import LANGUAGES, set_language
from tools.packaging import ICON, LICENCES, NAME, VERSION, icons
from ui.desktop.launcher import desktop_entry

# Qt does without these plug-ins if the system lacks their libraries.
_OPTIONAL = re.compile(r"wayland|WlShell|platformthemes|printsupport/|networkinformation|xcbglintegrations", re.I)
_CONTROL = """\
Package: {name}
Version: {version}
Architecture: {architecture}
Maintainer: Winnow maintainers
Installed-Size: {kilobytes}
Depends: {libraries}, ca-certificates, fontconfig, xdg-utils
Recommends: gnome-keyring | kwallet6 | libkf5wallet-bin | keepassxc
Section: net
Priority: optional
Description: desktop feed reader that shows each story once
 Winnow reads RSS, Atom and JSON feeds. It hides copies of the same news, folds
 reports of the same event into a story, and syncs with a server.
"""


def pack(frozen: Path, output: Path) -> list[Path]:
    program = frozen / "winnow"
    (program / "_internal" / LICENCES).rename(program / LICENCES)
    # Python may come with its debugging symbols. Libraries from wheels are left alone, since stripping breaks some.
    pythons = [*program.glob("_internal/libpython*"), *program.glob("_internal/**/lib-dynload/*.so")]
    subprocess.run(["strip", "--strip-debug", *pythons], check=True)
    subprocess.run(["chmod", "-R", "u=rwX,go=rX", program], check=True)
    print(f"The packages need glibc {oldest_glibc(program)} or later.")
    return [_deb(program, frozen / "deb", output), _archive(program, output)]


def _binaries(program: Path) -> list[Path]:
    def is_elf(path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(4) == b"\x7fELF"

    return [path for path in sorted(program.rglob("*")) if path.is_file() and not path.is_symlink() and is_elf(path)]


def oldest_glibc(program: Path) -> str:
    """The newest version of the C library that any bundled file asks for."""
    headers = subprocess.check_output(["objdump", "--private-headers", *_binaries(program)], text=True)
    versions = re.findall(r"\bGLIBC_(\d+)\.(\d+)", headers)
    return ".".join(max(versions, key=lambda version: tuple(map(int, version))))


def _dependencies(program: Path, work: Path) -> str:
    """The packages whose libraries the program loads from the system, as Debian's own tool names them."""
    binaries = [path for path in _binaries(program) if not _OPTIONAL.search(path.relative_to(program).as_posix())]
    bundled = {path.name for path in program.rglob("*")}
    (work / "debian").mkdir()
    (work / "debian" / "control").touch()  # the tool reads it even when it only prints
    own = (f"{match[1]} {match[2]} {NAME}\n" for name in bundled if (match := re.fullmatch(r"(.+?)\.so\.(.+)", name)))
    (work / "debian" / "shlibs.local").write_text("".join(own))
    folders = [f"-l{folder}" for folder in sorted({path.parent for path in binaries if path.name.startswith("lib")})]
    command = ["dpkg-shlibdeps", "-O", f"-x{NAME}", "--ignore-missing-info", "--warnings=0", *folders]
    answer = subprocess.run([*command, *binaries], cwd=work, text=True, capture_output=True)
    if answer.returncode:
        raise SystemExit(answer.stderr)
    return answer.stdout.strip().removeprefix("shlibs:Depends=")


def _desktop_entry() -> str:
    """With its description in every language, since it serves all the users of a system."""
    entries = {}
    for language in reversed(LANGUAGES):  # which ends in English
        set_language(language)
        entries[language] = desktop_entry(["/usr/bin/winnow"])
    english = entries.pop("en")
    comments = (f"Comment[{language}]={re.findall('Comment=(.*)', entry)[0]}\n" for language, entry in entries.items())
    return english + "".join(comments)


def _deb(program: Path, root: Path, output: Path) -> Path:
    share = root / "usr" / "share"
    installed = shutil.copytree(program, root / "usr" / "lib" / "winnow", symlinks=True)
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    control = _CONTROL.format(
        name=NAME,
        version=VERSION,
        architecture=architecture,
        kilobytes=sum(path.lstat().st_size for path in installed.rglob("*")) >> 10,
        libraries=_dependencies(installed, root.parent),
    )
    files = {
        root / "DEBIAN" / "control": control.encode(),
        share / "applications" / "winnow.desktop": _desktop_entry().encode(),
        share / "icons" / "hicolor" / "scalable" / "apps" / "winnow.svg": ICON.read_bytes(),
        share / "doc" / NAME / "copyright": (program / LICENCES).read_bytes(),
    }
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    for size in (48, 256):
        icons.write(share / "icons" / "hicolor" / f"{size}x{size}" / "apps" / "winnow.png", size)
    (root / "usr" / "bin").mkdir()
    (root / "usr" / "bin" / "winnow").symlink_to("../lib/winnow/winnow")
    subprocess.run(["chmod", "-R", "u=rwX,go=rX", root], check=True)
    package = output / f"{NAME}_{VERSION}_{architecture}.deb"
    subprocess.run(["dpkg-deb", "--root-owner-group", "-Zxz", "-z9", "--build", root, package], check=True)
    return package


def _archive(program: Path, output: Path) -> Path:
    shutil.copyfile(ICON, program / ICON.name)
    package = output / f"{NAME}-{VERSION}-linux-{platform.machine()}.tar.xz"
    options = [
        "--create",
        "--use-compress-program=xz -9 -T0",
        "--sort=name",
        "--owner=0",
        "--group=0",
        "--numeric-owner",
    ]
    subprocess.run(["tar", *options, "--file", package, "--directory", program.parent, program.name], check=True)
    return package
