"""Saving an article's attached file, such as a podcast's episode."""

import secrets
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from threading import Event, Thread

from reader.messages import Message, WinnowError
from reader.model.details import Progress
from reader.web import limits
from reader.web.cancellation import Cancellation
from reader.web.client import Request, Web

MAX_BYTES = 8192 * limits.MEGABYTE
MAX_SECONDS = 6 * 3600
_ROOM_LEFT = 100 * limits.MEGABYTE  # so that the library can still be written
_REPORT_SECONDS = 0.1


def download(
    web: Web,
    url: str,
    feed_url: str,
    user_agent: str,
    path: Path,
    on_progress: Callable[[Progress], None],
    cancelled: Event,
) -> bool:
    """Write to a file beside `path`, and rename it when it is whole. False if cancelled."""
    unfinished = path.with_name(f"{path.name[:50]}.{secrets.token_hex(3)}.part")
    cancellation, ended, progress, room_checked = Cancellation(), Event(), Progress(0, 0), 0.0

    def note_progress(done: int, total: int) -> None:
        nonlocal progress, room_checked
        progress = Progress(done, total)
        if time.monotonic() - room_checked >= _REPORT_SECONDS:
            room_checked = time.monotonic()
            if shutil.disk_usage(path.parent).free < max(0, total - done) + _ROOM_LEFT and total <= MAX_BYTES:
                raise WinnowError(Message("There is not enough room in {path}.", path=str(path.parent)))

    def watch() -> None:
        """Report progress and notice cancelling, even while the server is silent."""
        while not ended.wait(_REPORT_SECONDS):
            if cancelled.is_set():
                cancellation.cancel()
            elif progress.done:
                on_progress(progress)

    request = Request(
        url, "*/*", MAX_BYTES, feed_url, user_agent, max_seconds=MAX_SECONDS, is_file=True, on_progress=note_progress
    )
    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    try:
        with unfinished.open("xb") as file:
            answer = web.download(request, file, cancellation)
        if answer.headers.get("content-type", "").startswith("text/html") and _is_page(unfinished, path):
            raise WinnowError(Message("The address gives a web page instead of the file."))
        unfinished.replace(path)
    except OSError as error:
        message = Message("{path} cannot be written: {cause}.", path=str(path), cause=error.strerror or "")
        raise WinnowError(message) from error
    except WinnowError:
        if not cancelled.is_set():
            raise
        return False
    finally:
        ended.set()
        watcher.join()
        unfinished.unlink(missing_ok=True)
    return True


def _is_page(downloaded: Path, wanted: Path) -> bool:
    """Whether a download begins like a web page. Its stated type alone proves nothing."""
    with downloaded.open("rb") as file:
        return file.read(200).lstrip().startswith(b"<") and wanted.suffix not in (".html", ".htm")
