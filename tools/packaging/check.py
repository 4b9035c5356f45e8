"""Installs the Linux packages in a new Debian system without Python, and uses them there as a person would.

    sudo .venv/bin/python -m tools.packaging.check

It needs .[test], debootstrap, Xvfb, xdotool and PostgreSQL. Screenshots go to a folder beside the packages.
"""

import argparse
import gzip
import json
import shutil
import ssl
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import trustme

from tests.support import miniflux
from tests.support.server import Server, item, rss
from tools import debian_packages
from tools.packaging import LICENCES, NAME, ROOT, VERSION, sample_site
from tools.packaging.clean_system import HOME, CleanSystem, add_options, clean_system, leave_network
from tools.packaging.screen import PATIENCE_SECONDS, CheckFailed, Screen, expect, virtual_screen, wait_for

MINIFLUX = miniflux.VERSIONS[-1]
DATA = f"{HOME}/.local/share/Winnow"
KEYRING_PACKAGES = ("gnome-keyring", "dbus")
BROWSER = f'#!/bin/sh\n{{ echo "$1"; env; }} >{HOME}/opening && mv {HOME}/opening {HOME}/opened\n'
BROWSER_ENTRY = "[Desktop Entry]\nType=Application\nName=Browser\nExec=browser %u\n"
DEFAULT_BROWSER = "[Default Applications]\nx-scheme-handler/http=browser.desktop\n"


class Trial:
    """Each method that `STEPS` names checks one thing, and may rely on those before it."""

    def __init__(self, system: CleanSystem, screen: Screen, server: Server, packages: Path) -> None:
        self.system, self.screen, self.server, self.packages = system, screen, server, packages
        self.feed, self.link = sample_site.publish(server)

    def run(self, *command: str, **variables: str) -> str:
        arguments = self.system.user_command(*command, **variables)
        done = subprocess.run(arguments, capture_output=True, encoding="utf-8", timeout=PATIENCE_SECONDS)
        expect(not done.returncode and not done.stderr, f"`{' '.join(command)}` to succeed, not:\n{done.stderr}")
        return done.stdout

    def articles(self, *options: str, folder: str = DATA) -> list[dict[str, Any]]:
        return list(json.loads(self.run("winnow", "--data-dir", folder, "articles", "--json", *options)))

    @contextmanager
    def window(self, name: str, title: str, *command: str, **variables: str) -> Iterator[None]:
        """Open the window. Afterwards take its picture, and see that it quits without a complaint."""
        arguments = self.system.user_command(*command, DISPLAY=self.screen.display, **variables)
        with subprocess.Popen(arguments, stderr=subprocess.PIPE, encoding="utf-8") as process:
            try:
                try:
                    expect(self.screen.focus() == title, f"the title {title}")
                    yield
                finally:
                    self.photograph(name)
                self.screen.press("ctrl+q")
                wait_for(lambda: process.poll() is not None, "the window to close")
            finally:
                process.kill()
                assert process.stderr
                print(complaints := process.stderr.read(), end="")
            expect(not process.returncode and not complaints, "the window to end well, and to print nothing")

    def photograph(self, name: str) -> None:
        time.sleep(1)  # for the sake of the picture; nothing is judged by it
        (self.packages / "screenshots").mkdir(exist_ok=True)
        self.screen.picture().save(self.packages / "screenshots" / f"{name}.png")

    def open_first_article(self, folder: str) -> None:
        def is_read_after_a_key() -> bool:
            self.screen.press("j")
            return any(article["read"] for article in self.articles(folder=folder))

        wait_for(is_read_after_a_key, "an article to open")

    def read_demo(self) -> None:
        [library] = wait_for(lambda: list(self.system.path("/tmp").glob("winnow-demo-*/library.db")), "a library")
        folder = f"/tmp/{library.parent.name}"
        wait_for(lambda: json.loads(self.run("winnow", "--data-dir", folder, "log", "--json")), "hidden duplicates")
        self.open_first_article(folder)
        wait_for(lambda: "\n  " in self.run("winnow", "--data-dir", folder, "stories"), "a story of several articles")

    def installed_files(self) -> None:
        expect(not list(self.system.path("/usr/bin").glob("python*")), "a system without Python")
        for path in ("applications/winnow.desktop", "icons/hicolor/256x256/apps/winnow.png", f"doc/{NAME}/copyright"):
            expect(self.system.path(f"/usr/share/{path}").is_file(), path)

    def demo(self) -> None:
        with self.window("demo", "Winnow – demo", "winnow", "--demo"):
            self.read_demo()

    def czech(self) -> None:
        expect("Čtečka" in self.run("winnow", "--help", LANG="cs_CZ.UTF-8"), "help in Czech")
        with self.window("czech", "Winnow – ukázka", "winnow", "--demo", LANGUAGE="cs"):
            self.read_demo()

    def refresh(self) -> None:
        """Over TLS, with an authority that only the system's store of certificates knows."""
        authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert("127.0.0.1").configure_cert(context)
        authority.cert_pem.write_to_path(self.system.path("/usr/local/share/ca-certificates/trial.crt"))
        self.system.as_root("update-ca-certificates")
        with Server() as secure:
            secure.socket = context.wrap_socket(secure.socket, server_side=True)
            self.run("winnow", "--data-dir", "tls", "add", secure.put("/", rss(item("Old"))).replace("http", "https"))
            secure.put("/", rss(item("New"), item("Old")))
            self.run("winnow", "--data-dir", "tls", "refresh")
        expect(len(self.articles("--search", "new", folder="tls")) == 1, "a search to find the new article")

    def same_story(self) -> None:
        """By their words alone these are copies, so both stay only if the cross-encoder runs."""
        titles = (
            "Northgate council fires its police chief over leaked files",
            "Who leaked the files of Northgate's police chief",
        )
        self.run("winnow", "--data-dir", "story", "filter", "add", "--method", "story")
        for number, title in enumerate(titles):
            article = item(title, f"https://site{number}.example/news", time=time.time() - 1800 * (2 - number))
            self.run("winnow", "--data-dir", "story", "add", self.server.put(f"/story{number}", rss(article)))
        expect(len(self.articles(folder="story")) == len(titles), "another angle to stay beside its report")

    def upgrade(self) -> None:
        self.run("mkdir", "old")
        self.run("touch", "old/library.db")
        stored = ROOT / "tests" / "storage" / "formats" / "1.db.gz"
        self.system.path(f"{HOME}/old/library.db").write_bytes(gzip.decompress(stored.read_bytes()))
        self.run("sh", "-c", "winnow --data-dir old feeds 2>&1")  # it reports its progress
        expect(self.articles("--search", "zluty", folder="old"), "the article of a library in the first format")

    def _shows_patch(self, colour: tuple[int, int, int]) -> bool:
        return sample_site.shows_patch(self.screen.picture(), colour)

    def reading(self) -> None:
        """Pictures, formulas, full text, and a link."""
        self.run("winnow", "add", self.feed)
        expect("<msqrt>" in self.articles("--content")[0]["html"], "TeX to become MathML")
        with self.window("full-text", "Winnow", "winnow", LD_LIBRARY_PATH="/opt/theirs"):
            self.open_first_article(DATA)
            for kind, colour in sample_site.PICTURES.items():
                wait_for(partial(self._shows_patch, colour), f"the {kind}")
            wait_for(lambda: sample_site.shows_formula(self.screen.picture()), "a drawn formula")
            self.photograph("article")
            self.screen.press("f")
            wait_for(lambda: sample_site.shows_patch(self.screen.picture(), sample_site.ONLY_ON_THE_PAGE), "full text")
            self.open_link()

    def open_link(self) -> None:
        self.system.path("/usr/local/bin/browser").write_text(BROWSER)
        self.system.path("/usr/local/bin/browser").chmod(0o755)
        self.system.path("/usr/share/applications/browser.desktop").write_text(BROWSER_ENTRY)
        self.system.path("/usr/share/applications/mimeapps.list").write_text(DEFAULT_BROWSER)
        self.screen.press("v")
        wait_for(self.system.path(f"{HOME}/opened").exists, "the system's browser to start")
        address, *variables = self.system.path(f"{HOME}/opened").read_text().splitlines()
        expect(address == self.link, f"the browser to get {self.link}, not {address}")
        leaked = [each for each in variables if "/usr/lib/winnow" in each or each.startswith("_PYI")]
        expect(not leaked, f"the browser not to inherit {leaked}")
        expect("LD_LIBRARY_PATH=/opt/theirs" in variables, "the browser to keep the user's own library path")

    def archive(self) -> None:
        [archive] = self.packages.glob(f"{NAME}-{VERSION}-linux-*.tar.xz")
        folder = self.system.path("/opt/my programs")
        shutil.unpack_archive(archive, folder, filter="tar")
        expect((folder / "winnow" / LICENCES).is_file(), "the licences in the archive")
        with self.window("archive", "Winnow – demo", "/opt/my programs/winnow/winnow", "--demo"):
            self.read_demo()

    def sync(self) -> None:
        """With the password in a real keyring, which is installed only now so that its libraries hide nothing."""
        self.system.install(*KEYRING_PACKAGES)
        self.system.as_root("dbus-uuidgen", "--ensure")
        with miniflux.Postgres() as postgres, miniflux.Miniflux(postgres, MINIFLUX) as server:
            user = server.add_user()
            user.subscribe(self.feed)
            self.with_keyring(f'echo "$PASSWORD" | $WINNOW account add Home {server.url} --user {user.name}')
            self.with_keyring("$WINNOW refresh")
            [article] = self.articles(folder="synced")
            expect(article["title"] == sample_site.TITLE, "the server's article")
            self.with_keyring(f"$WINNOW mark star {article['id']} && $WINNOW refresh")
            expect(user.call("GET", "entries")["entries"][0]["starred"], "the star to reach the server")

    def with_keyring(self, script: str) -> None:
        unlocked = f"printf secret | gnome-keyring-daemon --unlock >/dev/null 2>&1 && {{ {script}; }} 2>&3"
        variables = {"SCRIPT": unlocked, "PASSWORD": miniflux.PASSWORD, "WINNOW": "winnow --data-dir synced"}
        self.run("sh", "-c", 'dbus-run-session -- sh -c "$SCRIPT" 3>&2 2>/dev/null', **variables)

    def removal(self) -> None:
        def data() -> dict[Path, bytes]:
            return {path: path.read_bytes() for path in self.system.path(DATA).rglob("*") if path.is_file()}

        before = data()
        self.system.as_root("apt-get", "purge", "--yes", NAME)
        expect(self.system.path(f"{DATA}/library.db") in before and data() == before, "the user's data to stay")
        left = [str(path) for path in self.system.path("/usr").rglob("*winnow*")]
        expect(not left, f"{left} to be removed")


STEPS = (
    Trial.installed_files,
    Trial.demo,
    Trial.czech,
    Trial.refresh,
    Trial.same_story,
    Trial.upgrade,
    Trial.reading,
    Trial.archive,
    Trial.sync,
    Trial.removal,
)


def try_packages(system: CleanSystem, packages: Path) -> None:
    [deb] = packages.glob(f"{NAME}_{VERSION}_*.deb")
    shutil.copyfile(deb, system.path("/tmp/package.deb"))
    system.install("/tmp/package.deb")
    system.install("--download-only", *KEYRING_PACKAGES)
    leave_network()
    with virtual_screen() as screen, Server() as server:
        trial = Trial(system, screen, server, packages)
        for step in STEPS:
            step(trial)
            print(f"{step.__name__.replace('_', ' ')}: passed", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("packages", type=Path, nargs="?", default=ROOT / "dist", help="the folder that holds them")
    add_options(parser, "bookworm")
    options = parser.parse_args()
    if len([*options.packages.glob(f"{NAME}?{VERSION}?*.deb"), *options.packages.glob(f"*{VERSION}*.tar.xz")]) != 2:
        parser.error(f"{options.packages} should hold one .deb and one archive; tools.packaging.build makes them")
    debian_packages.fetch(f"miniflux-{MINIFLUX}")
    if lacking := miniflux.missing(MINIFLUX):
        parser.error(lacking)
    try:
        with clean_system(options) as system:
            try_packages(system, options.packages)
    except CheckFailed as failure:
        raise SystemExit(str(failure)) from None


if __name__ == "__main__":
    main()
