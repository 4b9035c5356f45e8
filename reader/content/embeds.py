"""Players and frames in an article, which are shown as links instead."""

import html
import re
from collections.abc import Iterator, Mapping

import nh3

from reader.model.fetching import Enclosure
from reader.web.addresses import absolute

PLAYERS = {"iframe", "video", "audio", "source", "embed"}
_ONLY_PLAYERS = nh3.Cleaner(
    tags=PLAYERS, attributes={"*": {"src", "data-src", "type", "title", "poster", "width", "height"}}
)
_PLAYER = re.compile(rf'<(/?)({"|".join(PLAYERS)})((?: [\w-]+="[^"]*")*+)>')
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_YOUTUBE = re.compile(r"https?://(?:www\.)?youtube(?:-nocookie)?\.com/(?:embed|v)/(?!videoseries)([\w-]{11})")
_BUTTON = re.compile(r"facebook\.com/(?:plugins|widgets)/like|platform\.twitter\.com/widgets/(?:tweet|follow)_button")
_VIMEO = "https://player.vimeo.com/video/"
_FILE_KIND = re.compile(
    r"\.(?:(?P<image>jpe?g|png|gif|svg|webp|avif)|(?P<audio>mp3|m4a|ogg|opus)|(?P<video>mp4|m4v|mov|webm))(?:[?#]|$)",
    re.I,
)


def attributes_of(cleaned_tag: str) -> dict[str, str]:
    """The attributes of a tag as nh3 writes it."""
    return {name: html.unescape(value) for name, value in _ATTRIBUTE.findall(cleaned_tag)}


def is_tracking_pixel(attributes: Mapping[str, str]) -> bool:
    """Whether an element is too small to be seen, and so only there to count readers."""
    return any(attributes.get(side, "").strip().removesuffix("px") in ("0", "1") for side in ("width", "height"))


def kind_of_file(url: str) -> str:
    """Image, audio or video, if the address tells."""
    extension = _FILE_KIND.search(url)
    return (extension and extension.lastgroup) or ""


def find_embeds(markup: str, base: str) -> Iterator[Enclosure]:
    """A link for each player and frame in untrusted HTML."""
    player: Enclosure | None = None  # an open video or audio element that has not named its file yet
    for closing, tag, written in _PLAYER.findall(_ONLY_PLAYERS.clean(markup)):
        attributes = attributes_of(written)
        url = absolute(attributes.get("data-src") or attributes.get("src", ""), base)
        if tag in ("video", "audio"):
            poster = absolute(attributes.get("poster", ""), base)
            player = None if closing else Enclosure("", tag, title=attributes.get("title", ""), thumbnail=poster)
        if url and tag in ("iframe", "embed") and not is_tracking_pixel(attributes) and not _BUTTON.search(url):
            yield _framed(url, attributes.get("title", ""))
        elif url and player:
            yield player._replace(url=url)
            player = None


def _framed(url: str, title: str) -> Enclosure:
    if video := _YOUTUBE.match(url):
        thumbnail = f"https://i.ytimg.com/vi/{video[1]}/hqdefault.jpg"
        return Enclosure(f"https://www.youtube.com/watch?v={video[1]}", "video", title=title, thumbnail=thumbnail)
    if url.startswith(_VIMEO):
        return Enclosure(url, "video", title=title)
    return Enclosure(url, kind_of_file(url) or "text/html", title=title)
