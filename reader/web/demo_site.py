"""The demo's fictional web: resources/demo holds one folder for each host."""

import contextlib
import re
from collections.abc import Iterator
from email.utils import formatdate
from importlib.resources import files

import httpx2

from reader.codes import web as codes
from reader.messages import WinnowError
from reader.web.connections import Reply
from reader.web.streams import Exchange

_AGE = re.compile(rb"\{(\d+):(\d\d) ago\}")  # hours and minutes before the demo started
_PATH = re.compile(r"(?:/\w[\w.-]*)+")


class DemoSite:
    """Stands in for the connections of a client, and never uses the network."""

    def __init__(self, started: int) -> None:
        self._started = started

    def close(self) -> None:
        pass

    @contextlib.contextmanager
    def send(self, request: httpx2.Request, _: Exchange) -> Iterator[Reply]:
        path = f"/{request.url.host}{request.url.path}"
        file = files("resources").joinpath("demo", *path.split("/")[1:])
        if not (_PATH.fullmatch(path) and file.is_file()):
            raise WinnowError(codes.DEMO_ONLY())
        yield httpx2.Response(200, request=request), iter([_AGE.sub(self._date, file.read_bytes())])

    def _date(self, age: re.Match[bytes]) -> bytes:
        return formatdate(self._started - int(age[1]) * 3600 - int(age[2]) * 60, usegmt=True).encode()
