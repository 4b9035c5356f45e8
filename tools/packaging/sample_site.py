"""A site on loopback whose one article uses each bundled library, in ways that a screenshot shows."""

import io
import time

from PIL import Image, ImageChops

from tests.support.server import Server, item, rss

Colour = tuple[int, int, int]

TITLE = "Žluťoučký kůň measures the tide"
PICTURES: dict[str, Colour] = {
    "png": (220, 30, 30),
    "jpeg": (30, 200, 30),
    "webp": (30, 30, 220),
    "gif": (230, 220, 20),
    "avif": (220, 30, 220),
    "svg": (20, 220, 220),
}
ONLY_ON_THE_PAGE: Colour = (250, 130, 0)
# A fraction with a bar thicker than any letter. A formula that cannot be drawn is shown as text, without the bar.
_FORMULAS = (
    r"<p>From TeX: \(\sqrt{\alpha^2 + \beta^2}\)</p>"
    '<math display="block"><mfrac linethickness="1em"><mtext>height of the water</mtext><mn>2</mn></mfrac></math>'
)
_PROSE = "<p>The harbour master reads the gauge at noon on day {}, and writes its level in a book by the door.</p>"


def _picture(kind: str, colour: Colour) -> bytes:
    if kind == "svg":
        shape = f'<rect width="70" height="70" fill="#{bytes(colour).hex()}"/>'
        return f'<svg xmlns="http://www.w3.org/2000/svg" width="70" height="70">{shape}</svg>'.encode()
    file = io.BytesIO()
    Image.new("RGB", (70, 70), colour).save(file, kind)
    return file.getvalue()


def publish(server: Server) -> tuple[str, str]:
    """Returns the addresses of the feed and of the article."""
    sources = [server.put(f"/picture.{kind}", _picture(kind, colour)) for kind, colour in PICTURES.items()]
    pictures = " ".join(f'<img src="{source}">' for source in sources)
    late = server.put("/late.png", _picture("png", ONLY_ON_THE_PAGE))
    body = f'<h1>{TITLE}</h1>{_PROSE.format(0)}<img src="{late}">{"".join(map(_PROSE.format, range(1, 9)))}'
    page = f'<html><head><meta charset="utf-8"></head><body><article>{body}</article></body></html>'
    link = server.put("/article", page.encode(), headers={"Content-Type": "text/html"})
    article = item(TITLE, link, "1", time.time(), f"{_FORMULAS}<p>{pictures}</p>")
    return server.put("/feed", rss(article, title="Tides", link=server.url("/"))), link


def shows_patch(screenshot: Image.Image, colour: Colour, tolerance: int = 12) -> bool:
    """Whether there is a solid patch of about this colour, at least 40 pixels wide and 4 high."""
    difference = ImageChops.difference(screenshot.convert("RGB"), Image.new("RGB", screenshot.size, colour))
    red, green, blue = difference.split()
    others = ImageChops.lighter(ImageChops.lighter(red, green), blue).point(lambda value: 255 * (value > tolerance))
    return others.reduce((20, 4)).tobytes().find(b"\0\0") >= 0


def shows_formula(screenshot: Image.Image) -> bool:
    return shows_patch(screenshot, (30, 33, 38))  # the colour of text, and not the black around the window
