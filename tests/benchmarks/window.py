"""The real window on 500,000 articles, and 50,000 more from a Miniflux account. Needs a display; Xvfb will do."""

import io
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

from reader.library import Library
from reader.library.accounts import ServerLogin
from reader.storage import catalog
from reader.storage.database import Database
from reader.storage.models.articles import ArticleRow, HeadlineRow
from tests.benchmarks.libraries import FEEDS, built
from tests.benchmarks.measuring import report, shown, winnow_seconds
from tests.benchmarks.publishers import publishing
from tests.benchmarks.refresh import NEAR_IDENTICAL
from tests.benchmarks.sync import NEW, Account
from tests.support import miniflux
from tests.support.server import Server

LARGE, SMALL = 500_000, 60_000
WITH_PICTURES = 10_000
# Quits when the first article row is painted. It hooks in late, so that modules load in their usual order.
LAUNCH = """
import os, sys
from ui.cli.main import main
from ui.desktop import system_libraries
def check_qt(check=system_libraries.check_qt):
    check()
    from ui.article_list.layouts import Roomy
    Roomy.paint = lambda *_: os._exit(0)
system_libraries.check_qt = check_qt
main(sys.argv[1:])
"""


def launch_seconds(directory):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", LAUNCH, "--data-dir", directory], check=True)
    return time.perf_counter() - start


@contextmanager
def with_pictures(directory):
    """Gives each of the latest articles an address of its own for a photograph of the size that publishers send."""
    photograph = io.BytesIO()
    channels = [Image.effect_noise((300, 169), 60).resize((1200, 675), Image.Resampling.BICUBIC) for _ in "RGB"]
    Image.merge("RGB", channels).save(photograph, "JPEG", quality=70)
    db = Database(directory / "library.db")
    with Server() as server:
        with db.writing():
            latest = ArticleRow.select(ArticleRow.id).order_by(ArticleRow.time.desc()).limit(WITH_PICTURES)
            for id in list(latest.scalars()):
                url = server.put(f"/{id}.jpg", photograph.getvalue())
                HeadlineRow.update(image=url).where(HeadlineRow.article_id == id).execute()
        db.close()
        yield


@contextmanager
def with_account(directory, corpus):
    """Synced with a real Miniflux, which then gains articles for the next refresh to bring."""
    if lacking := miniflux.missing("2.2"):
        print(f"  without an account: {lacking}")
        yield
        return
    with miniflux.Postgres() as postgres, miniflux.Miniflux(postgres, "2.2") as server:
        account = Account(server, corpus.following())
        (password := directory / "password").write_text(miniflux.PASSWORD)
        with Library(directory) as library:
            library.accounts.add("Miniflux", ServerLogin(server.url, account.user.name, password_file=password))
        winnow_seconds(directory, "refresh")
        account.add(NEW)
        yield


def subscribe_to(publishers, directory):
    """In one transaction, since changing a thousand addresses one by one takes a minute."""
    db = Database(directory / "library.db")
    with db.writing():
        for feed_id, url in enumerate(publishers.urls, 1):
            catalog.update_feed(feed_id, url=url, paused=False)
    db.close()


def run(corpus, work, peers):
    refreshes = {}
    for articles in (SMALL, LARGE):
        original = built(work / f"{corpus.name}-{articles}", corpus, articles, NEAR_IDENTICAL)
        with tempfile.TemporaryDirectory(dir=work) as scratch, publishing(corpus, FEEDS) as publishers:
            directory = shutil.copytree(original, Path(scratch) / "library")
            subscribe_to(publishers, directory)
            winnow_seconds(directory, "refresh")  # also makes today's backup
            times = []
            for _ in range(3):
                publishers.publish(1, range(100))
                times.append(winnow_seconds(directory, "refresh"))
            refreshes[articles] = statistics.median(times)
            if articles == LARGE:
                with with_account(directory, corpus), with_pictures(directory):
                    launch = statistics.median(launch_seconds(directory) for _ in range(5))
                    report("Launch to the first painted article", launch)
                    publishers.publish(2)
                    subprocess.run([sys.executable, "-m", "tests.benchmarks.window_probe", directory], check=True)
    note = f"{refreshes[LARGE] / refreshes[SMALL]:.2f} times its {shown(refreshes[SMALL])} at {SMALL} articles"
    report(f"Refresh of {FEEDS} feeds bringing 100 articles", refreshes[LARGE], note)
