"""The demo's fictional web: resources/demo holds one folder for each host."""

import re
from email.utils import formatdate
from importlib.resources import files

import httpx2

from reader.codes import web as codes
from reader.messages import WinnowError

_AGE = re.compile(rb"\{(\d+):(\d\d) ago\}")  # hours and minutes before the demo started
_PATH = re.compile(r"(?:/\w[\w.-]*)+")


class DemoTransport(httpx2.BaseTransport):
    def __init__(self, started: int) -> None:
        self._started = started

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        path = f"/{request.url.host}{request.url.path}"
        file = files("resources").joinpath("demo", *path.split("/")[1:])
        if not (_PATH.fullmatch(path) and file.is_file()):
            raise WinnowError(codes.DEMO_ONLY())
        return httpx2.Response(200, content=_AGE.sub(self._date, file.read_bytes()))

    def _date(self, age: re.Match[bytes]) -> bytes:
        return formatdate(self._started - int(age[1]) * 3600 - int(age[2]) * 60, usegmt=True).encode()
