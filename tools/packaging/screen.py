"""A virtual screen outside the clean system, so that nothing is installed there but what the package asks for."""

import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from PIL import Image, ImageGrab

T = TypeVar("T")
PATIENCE_SECONDS = 60


class CheckFailed(Exception):
    pass


def expect(condition: object, what: str) -> None:
    if not condition:
        raise CheckFailed(f"Expected {what}.")


def wait_for(attempt: Callable[[], T], what: str) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := attempt()):
        expect(time.monotonic() < deadline, what)
        time.sleep(0.3)
    return result


class Screen:
    def __init__(self, display: str) -> None:
        self.display = display

    def picture(self) -> Image.Image:
        return ImageGrab.grab(xdisplay=self.display)

    def focus(self) -> str:
        """Wait for Winnow's window, give it the keyboard, and return its title."""
        window = wait_for(lambda: self._xdotool("search", "--onlyvisible", "--class", "Winnow"), "a window").split()[0]
        self._xdotool("windowfocus", "--sync", window)
        return self._xdotool("getwindowname", window).strip()

    def press(self, key: str) -> None:
        self._xdotool("key", key)

    def _xdotool(self, *arguments: str) -> str:
        environment = {"DISPLAY": self.display, "LANG": "C.UTF-8"}
        return subprocess.run(["xdotool", *arguments], env=environment, capture_output=True, encoding="utf-8").stdout


@contextmanager
def virtual_screen() -> Iterator[Screen]:
    # It listens on an abstract socket alone, which belongs to the network namespace and so reaches into the chroot.
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "unix", "-noreset", "-screen", "0", "1280x800x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield Screen(f":{server.stdout.readline().strip()}")
        finally:
            server.terminate()
