"""Choosing the one picture that stands for an article in lists and on the front page."""

import re
from collections.abc import Sequence
from itertools import islice

from reader.content.embeds import attributes_of
from reader.model.fetching import Enclosure

_PICTURE = re.compile(r'<img src="http[^>]*>')
_PICTURES_CONSIDERED = 8
_SMALLEST_SIDE = 80
_WIDEST_SHAPE = 5  # anything wider is a banner or a divider
# Addresses of what surrounds an article: faces, smileys, sharing buttons, badges and formulas.
_DECORATION = re.compile(
    r"gravatar\.com/|/avatars?/|/emojis?/|/smilies/|/emoticons?/|/icons?/|/buttons?/|/badges?[/.]|shields\.io/"
    r"|feedburner\.com/|feedblitz\.com/|addtoany\.com/|/plugins/|creativecommons\.org/|licensebuttons\.net/"
    r"|/(?:share|sharing|spacer|blank|favicon|rss|facebook|twitter)[\w-]{0,12}\.(?:gif|png|svg|ico)|latex"
)


def lead_picture(html: str, enclosures: Sequence[Enclosure]) -> str:
    """The address of the picture that the feed attaches, else of the first real one in the sanitised text."""
    for enclosure in enclosures:
        url = enclosure.url if enclosure.type.startswith("image") else enclosure.thumbnail
        if url and enclosure.type != "video" and not _DECORATION.search(url):
            return url
    for tag in islice(_PICTURE.finditer(html), _PICTURES_CONSIDERED):
        attributes = attributes_of(tag[0])
        if _is_large(attributes) and not _DECORATION.search(attributes["src"]):
            return attributes["src"]
    return next((enclosure.thumbnail for enclosure in enclosures if enclosure.type == "video"), "")


def _is_large(attributes: dict[str, str]) -> bool:
    """Whether the sizes that the publisher states, if any, are those of an illustration."""
    sides = [int(attributes[side]) for side in ("width", "height") if side in attributes]
    return not sides or (min(sides) >= _SMALLEST_SIDE and sides[0] <= _WIDEST_SHAPE * sides[-1])
