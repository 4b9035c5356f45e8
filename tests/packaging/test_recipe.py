"""The quick parts of the recipe. `python -m tools.packaging.check` tries the packages themselves."""

import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import lxml.etree
import pytest
from PIL import Image

from tools.packaging import LICENCES, icons, licences, windows
from ui.desktop.launcher import desktop_entry


def test_the_notice_has_the_licence_of_each_bundled_package():
    notice = licences.notice([Path(pytest.__file__), Path(lxml.etree.__file__)])
    assert f"\npytest {version('pytest')}\n" in notice and "Holger Krekel" in notice
    assert f"\nlxml {version('lxml')}\n" in notice and "Infrae" in notice
    assert "Lucide Contributors" in notice and "PYTHON SOFTWARE FOUNDATION LICENSE" in notice
    assert "ms-marco-MiniLM-L6-v2" in notice


def test_a_file_of_unknown_origin_stops_the_build(tmp_path):
    with pytest.raises(SystemExit, match=r"stray\.so would be bundled"):
        licences.notice([tmp_path / "stray.so"])


@pytest.mark.parametrize("kind", ["PNG", "ICO", "ICNS"])
def test_the_icon_is_drawn_in_each_format(qapp, tmp_path, kind):
    with Image.open(icons.write(tmp_path / f"winnow.{kind.lower()}", 256)) as icon:
        assert icon.format == kind and len(icon.convert("RGBA").getcolors(1 << 20)) > 2


@pytest.mark.skipif(not shutil.which("makensis"), reason="needs NSIS")
def test_the_installer_script_compiles_without_a_warning(qapp, tmp_path):
    program = tmp_path / "my build" / "winnow"
    (program / "_internal").mkdir(parents=True)
    for name in ("winnow.exe", "winnow-gui.exe", f"_internal/{LICENCES}"):
        (program / name).write_text(name)
    [installer] = windows.pack(program.parent, tmp_path)
    assert installer.read_bytes()[:2] == b"MZ"


@pytest.mark.skipif(not shutil.which("gio") or sys.platform != "linux", reason="needs GLib's gio")
@pytest.mark.parametrize("folder", ["my programs", "žluť", "a$b`c", 'a"b', "a\\b", "it's"])
def test_a_desktop_starts_the_entry_from_any_folder(tmp_path, folder):
    program = tmp_path / folder / "winnow"
    program.parent.mkdir()
    program.write_text('#!/bin/sh\necho "started with $1"\n')
    program.chmod(0o700)
    (tmp_path / "winnow.desktop").write_text(desktop_entry([str(program), "100% sure"]), encoding="utf-8")
    done = subprocess.run(["gio", "launch", tmp_path / "winnow.desktop"], capture_output=True, text=True)
    assert done.stdout == "started with 100% sure\n"
