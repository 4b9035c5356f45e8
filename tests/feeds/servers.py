"""Servers that misbehave, as routes for the loopback server."""

import base64
import time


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
