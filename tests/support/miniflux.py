"""Real Miniflux servers on a throwaway PostgreSQL, on loopback. `python -m tools.debian_packages` fetches them."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from http.client import HTTPConnection
from itertools import count
from pathlib import Path

from tools import debian_packages

VERSIONS = ("2.2", "2.3")
PASSWORD = "correct horse & staple"


def postgres_programs():
    """The folder with PostgreSQL's server programs, or None."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


def missing(version):
    """What this machine lacks to run that Miniflux, or an empty string."""
    if not postgres_programs():
        return f"Miniflux {version} needs PostgreSQL, which is not installed"
    if not debian_packages.command(f"miniflux-{version}"):
        return f"Miniflux {version} is not there; `python -m tools.debian_packages` fetches it"
    return ""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(is_ready, process, log):
    deadline = time.monotonic() + 120
    while not is_ready():
        if process.poll() is not None or time.monotonic() > deadline:
            process.kill()
            raise RuntimeError(f"{process.args[0]} did not start:\n{log.read_text()}")
        time.sleep(0.05)


class Postgres:
    def __enter__(self):
        self._programs = postgres_programs()
        self.folder = Path(tempfile.mkdtemp(prefix="winnow-postgres-"))
        self.port = free_port()
        owner = {"user": "postgres"} if os.geteuid() == 0 else {}  # it refuses to run as root
        if owner:
            shutil.chown(self.folder, "postgres")
        data, log = self.folder / "data", self.folder / "log"
        create = [self._programs / "initdb", data, "--no-sync", "-Atrust", "-Upostgres", "-EUTF8", "--locale=C"]
        subprocess.run(create, check=True, capture_output=True, cwd=self.folder, **owner)
        serve = [self._programs / "postgres", "-D", data, "-F", "-h127.0.0.1", f"-p{self.port}", "-k", self.folder]
        with log.open("w") as output:
            self._process = subprocess.Popen(serve, stderr=output, cwd=self.folder, **owner)
        wait_until(lambda: "ready to accept" in log.read_text(), self._process, log)
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait()
        shutil.rmtree(self.folder)

    def url(self, database):
        return f"postgres://postgres@127.0.0.1:{self.port}/{database}?sslmode=disable"

    def sql(self, database, script):
        psql = [self._programs / "psql", "-XAtq", "-vON_ERROR_STOP=1", self.url(database)]
        return subprocess.run(psql, input=script, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout.strip()


class Miniflux:
    """One server with a database of its own. `settings` are added to its environment."""

    def __init__(self, postgres, version, **settings):
        self.version = version
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._postgres = postgres
        self._database = f"miniflux_{self.port}"
        self._numbers = count(1)
        self.command = debian_packages.command(f"miniflux-{version}")
        self.environment = {
            "DATABASE_URL": postgres.url(self._database),
            "LISTEN_ADDR": f"127.0.0.1:{self.port}",
            "BASE_URL": self.url,
            "RUN_MIGRATIONS": "1",
            "DISABLE_SCHEDULER_SERVICE": "1",
            "FETCHER_ALLOW_PRIVATE_NETWORKS": "1",
            "LOG_LEVEL": "warning",
        } | settings

    def __enter__(self):
        self._postgres.sql("postgres", f"CREATE DATABASE {self._database}")
        self.log = self._postgres.folder / f"{self._database}.log"
        with self.log.open("w") as output:
            self._process = subprocess.Popen(self.command, env=self.environment, stdout=output, stderr=output)
        wait_until(self._is_listening, self._process, self.log)
        self.sql("CREATE EXTENSION IF NOT EXISTS pgcrypto")
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()

    def _is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def sql(self, script):
        return self._postgres.sql(self._database, script)

    def add_user(self, api_enabled=True, bcrypt_cost=4):
        """A user with no feeds, whose password for both APIs is PASSWORD. Miniflux's own cost is 10."""
        name = f"user{next(self._numbers)}"
        user_id = self.sql(f"""
            INSERT INTO users (username, password) VALUES ('{name}', crypt('{PASSWORD}', gen_salt('bf', {bcrypt_cost})))
                RETURNING id \\gset
            INSERT INTO categories (user_id, title) VALUES (:id, 'All');
            INSERT INTO api_keys (user_id, token, description) VALUES (:id, 'key-of-{name}', 'tests');
            INSERT INTO integrations (user_id, googlereader_enabled, googlereader_username, googlereader_password)
                SELECT id, {api_enabled}, username, password FROM users WHERE id = :id;
            SELECT :id;""")
        return MinifluxUser(self, int(user_id), name)


class MinifluxUser:
    """A client of Miniflux's own REST API."""

    def __init__(self, server, id, name):
        self.server = server
        self.id = id
        self.name = name
        self.api_key = f"key-of-{name}"

    def call(self, method, path, body=None):
        connection = HTTPConnection("127.0.0.1", self.server.port, timeout=120)
        try:
            payload = None if body is None else json.dumps(body)
            connection.request(method, f"/v1/{path}", payload, {"X-Auth-Token": self.api_key})
            response = connection.getresponse()
            answer = response.read()
        finally:
            connection.close()
        assert response.status < 300, (method, path, response.status, answer)
        return json.loads(answer) if answer else None

    def subscribe(self, url, category="All"):
        """Returns the feed's id, once the server has fetched it."""
        known = {each["title"]: each["id"] for each in self.call("GET", "categories")}
        category_id = known.get(category) or self.call("POST", "categories", {"title": category})["id"]
        return self.call("POST", "feeds", {"feed_url": url, "category_id": category_id})["feed_id"]
