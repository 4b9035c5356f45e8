"""Where large sites keep the feeds that their pages do not name, or name only behind a consent form."""

import re
from urllib.parse import parse_qs, urlsplit

_YOUTUBE_FEED = "://www.youtube.com/feeds/videos.xml"
_YOUTUBE_ID = re.compile(r"[\w-]{2,64}", re.ASCII)
_YOUTUBE_CHANNEL = re.compile(rb'(?:rel="canonical" href="[^"]*/channel/|"externalId":")(UC[\w-]{22})')
_GITHUB_OWN_PAGES = {
    "about",
    "explore",
    "features",
    "marketplace",
    "orgs",
    "settings",
    "sponsors",
    "topics",
    "trending",
}


def known_feeds(url: str) -> list[str]:
    """The addresses at which a page's feed is to be expected, the likeliest first."""
    parts = urlsplit(url)
    site = ".".join((parts.hostname or "").split(".")[-2:])
    path = [segment for segment in parts.path.split("/") if segment]
    if not path or path[-1].endswith((".rss", ".atom", ".xml")):
        return []
    if site in ("youtube.com", "youtu.be"):
        playlist = parse_qs(parts.query).get("list", [""])[0]
        return [parts.scheme + feed for feed in _youtube(path, playlist)]
    if site == "reddit.com" and path[0] in ("r", "u", "user") and len(path) > 1:
        page = "/".join(["user" if path[0] == "u" else path[0], *path[1:]])
        return [f"{parts.scheme}://{parts.netloc}/{page}/.rss" + (f"?{parts.query}" if parts.query else "")]
    if parts.hostname in ("github.com", "www.github.com") and path[0] not in _GITHUB_OWN_PAGES:
        return [f"{parts.scheme}://github.com/{page}.atom" for page in _github(path)]
    return []


def _youtube(path: list[str], playlist: str) -> list[str]:
    if _YOUTUBE_ID.fullmatch(playlist):
        return [f"{_YOUTUBE_FEED}?playlist_id={playlist}"]
    parameter = {"channel": "channel_id", "user": "user"}.get(path[0])
    return [f"{_YOUTUBE_FEED}?{parameter}={path[1]}"] if parameter and len(path) > 1 else []


def _github(path: list[str]) -> list[str]:
    if len(path) == 1:
        return path
    project, section = f"{path[0]}/{path[1].removesuffix('.git')}", path[2:]
    if section[:1] in (["commits"], ["tags"]):
        return ["/".join([project, *section])]
    return [f"{project}/releases", *([] if section[:1] == ["releases"] else [f"{project}/commits"])]


def feed_in_page(url: str, page: bytes) -> list[str]:
    """The feed of a YouTube channel that is known by its handle, from the channel's id in the page."""
    is_youtube = f".{urlsplit(url).hostname}".endswith(".youtube.com")
    channel = _YOUTUBE_CHANNEL.search(page) if is_youtube else None
    return [f"{urlsplit(url).scheme}{_YOUTUBE_FEED}?channel_id={channel[1].decode()}"] if channel else []
