"""The wheel, built from a copy of the source in which nothing is compiled."""

import gettext
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGES = ("reader", "ui", "resources")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in (*PACKAGES, "tools"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("*.mo", "__pycache__", "story_model"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copyfile(ROOT / name, folder / name)
    return folder


@pytest.fixture(scope="module")
def installed(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "--target", "wheel"], cwd=source, check=True)
    [wheel] = source.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    return folder


def files(folder):
    return {path.relative_to(folder) for name in PACKAGES for path in (folder / name).rglob("*") if path.is_file()}


def test_the_wheel_holds_every_file_but_the_sources_of_translations(source, installed):
    assert files(installed) == {path for path in files(source) if path.suffix != ".po"}
    assert Path("resources/icons/lucide/LICENSE") in files(installed)


def test_the_build_compiles_the_translations(installed):
    with (installed / "resources" / "translations" / "cs.mo").open("rb") as compiled:
        assert gettext.GNUTranslations(compiled).gettext("Quit") == "Ukončit"


def test_the_wheel_runs_without_the_source(installed, tmp_path):
    environment = os.environ | {"PYTHONPATH": str(installed), "LC_ALL": "cs_CZ.UTF-8", "PYTHONUTF8": "1"}
    command = [sys.executable, "-B", "-m", "ui", "--data-dir", "library", "remove", "nothing"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
    assert (tmp_path / "library" / "library.db").exists()
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and re.search("[ěščřžýáíé]", done.stderr)


def test_every_shipped_icon_is_used():
    code = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "ui").rglob("*.py"))
    code += (ROOT / "resources" / "styles" / "widgets.qss").read_text(encoding="utf-8")
    names = [path.stem for path in (ROOT / "resources" / "icons" / "lucide").glob("*.svg")]
    assert names and [name for name in names if not re.search(rf'["/]{name}["+.]', code)] == []
