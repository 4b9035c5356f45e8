"""Links from one place in an article to another, such as a footnote and the way back from it."""

import html
import re
from urllib.parse import unquote

from reader.web.addresses import absolute

_LINK_WITH_FRAGMENT = re.compile(r'<a href="([^"#]*)#([^"]+)">')
_NAME = re.compile(r"""\s(?:id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))""", re.I)
_TAG_WITH_PLACE = re.compile(r'<(\w+)((?: [\w-]+="[^"]*")++)>')
_PLACE = re.compile(r' (?:id|name)="([^"]*)"')
_LINK = re.compile(r' href="([^"#]*)#([^"]+)"')
_NOTE = re.compile(r"fn|note|ftn|ref", re.I)


def linked_places(cleaned: str, markup: str, base: str) -> set[str]:
    """The names of the places in `markup` that its own links lead to. `cleaned` is its cleaned form."""
    if "#" not in cleaned:
        return set()
    wanted = {_name(name) for page, name in _LINK_WITH_FRAGMENT.findall(cleaned) if _is_own(page, name, base)}
    return wanted and wanted & {html.unescape("".join(name)) for name in _NAME.findall(markup)}


def connect(cleaned: str, places: set[str], base: str) -> str:
    """Keep the ids of only these places, and make the links to them bare fragments."""

    def shortened(link: re.Match[str]) -> str:
        is_inner = _name(link[2]) in places and _is_own(link[1], link[2], base)
        return f' href="#{html.escape(_name(link[2]))}"' if is_inner else link[0]

    def rewritten(tag: re.Match[str]) -> str:
        names = [name for name in _PLACE.findall(tag[2]) if html.unescape(name) in places]
        anchors = "".join(f'<a id="{name}"></a>' for name in dict.fromkeys(names))
        plain = f"<{tag[1]}{_LINK.sub(shortened, _PLACE.sub('', tag[2]))}>"
        return anchors + plain if tag[1] in ("a", "img", "ol", "ul", "table") else plain + anchors

    return _TAG_WITH_PLACE.sub(rewritten, cleaned).replace("<a></a>", "")


def _name(fragment: str) -> str:
    return unquote(html.unescape(fragment))


def _is_own(page: str, fragment: str, base: str) -> bool:
    """Whether a link leads within the article.

    Generators make a footnote's address absolute from the article's, the feed's or the site's.
    """
    page = page and absolute(html.unescape(page), base)
    same_page = page.partition("?")[0].rstrip("/") == base.partition("#")[0].partition("?")[0].rstrip("/")
    same_site = page.split("/")[2:3] == base.split("/")[2:3]
    return not page or same_page or (same_site and bool(_NOTE.search(fragment)))
