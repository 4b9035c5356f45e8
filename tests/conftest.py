import os
import runpy
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from reader.library import Library
from reader.messages import WinnowError
from tests.support.library import Clock, Newsstand
from tests.support.server import Server
from tools import translations
from ui.desktop.system_libraries import check_qt

ROOT = Path(__file__).parent.parent
GUARD = ROOT / "tests" / "support" / "loopback_only"

runpy.run_path(str(GUARD / "sitecustomize.py"))
sys.path.append(str(GUARD))
os.environ["PYTHONPATH"] = os.pathsep.join([str(ROOT), str(GUARD)])
os.environ["PYTHON_KEYRING_BACKEND"] = "tests.support.keyring.FileKeyring"
os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ.pop("DBUS_SESSION_BUS_ADDRESS", None)
os.environ.pop("LANGUAGE", None)
os.environ["LC_ALL"] = "C.UTF-8"
for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
    del os.environ[name]

translations.compile_all()

try:
    check_qt()
except WinnowError as error:
    raise SystemExit(str(error)) from None

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def keyring_file(tmp_path_factory, monkeypatch):
    path = tmp_path_factory.mktemp("keyring") / "passwords.json"
    monkeypatch.setenv("WINNOW_TEST_KEYRING", str(path))
    return path


@pytest.fixture
def server():
    with Server() as server:
        yield server


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def library(tmp_path, clock):
    with Library(tmp_path / "library", clock) as library:
        yield library


@pytest.fixture
def stand(library, server):
    return Newsstand(library, server)
