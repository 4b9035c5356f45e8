"""Servers and networks that misbehave, all on loopback."""

import base64
import contextlib
import ipaddress
import socket
import time

PUBLIC = "127.0.0.2"  # the loopback address that tests pass off as one on the internet


class Resolver:
    """Stands in for getaddrinfo. A name gives its answers in turn, the last for ever, and only loopback addresses."""

    def __init__(self):
        self.answers = {}  # name: lists of addresses, or of (address, port)
        self.asked = []

    def __call__(self, host, port, *_, **__):
        self.asked.append(host)
        if host not in self.answers and not host.startswith("127."):
            raise socket.gaierror(socket.EAI_NONAME, "unknown name")
        answers = self.answers.get(host, [[host]])
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        places = [place if isinstance(place, tuple) else (place, port) for place in answer]
        assert all(ipaddress.ip_address(address).is_loopback for address, _ in places)
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", place) for place in places]


@contextlib.contextmanager
def dead_address(host="127.0.0.1", port=0):
    """A loopback (address, port) that neither accepts nor refuses a connection, because its backlog is full."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with contextlib.ExitStack() as opened:
        listener = opened.enter_context(socket.create_server((host, port), family=family, backlog=0))
        for _ in range(3):
            filler = opened.enter_context(socket.socket(family))
            filler.setblocking(False)
            filler.connect_ex(listener.getsockname())
        yield listener.getsockname()


def drip(opening):
    """Sends its opening, then one more byte at a time until the client hangs up."""

    def route(handler):
        handler.wfile.write(opening)
        while True:
            handler.wfile.write(b"a")
            time.sleep(0.02)

    return route


def held_until(event, body):
    def route(handler):
        event.wait(30)
        handler.answer(body)

    return route


def locked(body, login):
    def route(handler):
        is_known = handler.headers["Authorization"] == "Basic " + base64.b64encode(login.encode()).decode()
        handler.answer(*((body, 200) if is_known else (b"", 401)))

    return route
