"""The pictures of one page, from their names to their bytes and pixels. Safe on any thread."""

import base64
import binascii
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from PySide6.QtGui import QImage

from reader.library import Library
from reader.messages import Message, WinnowError
from ui.article_view import formulas
from ui.article_view.document import Appearance
from ui.article_view.markup import EMBEDDED, FORMULA
from ui.article_view.page import Page
from ui.style.pictures import (
    DARK_BACKDROP,
    LIGHT_BACKDROP,
    Animation,
    decode,
    is_dark_on_transparent,
    is_white_on_transparent,
    with_backdrop,
)
from ui.style.theme import DARK


class Picture(NamedTuple):
    """A decoded picture, with its later frames if it moves."""

    image: QImage  # null if it cannot be shown
    animation: Animation | None = None
    backdrop: int = 0  # the colour behind its frames, if it needs one


@dataclass(frozen=True, slots=True)
class PictureFiles:
    """Reads and decodes the pictures and formulas that one page names."""

    library: Library
    page: Page
    allows_remote: bool

    def is_remote(self, name: str) -> bool:
        return not name.startswith((FORMULA, EMBEDDED))

    def read(self, name: str) -> bytes:
        if self.is_remote(name) and self.allows_remote:
            return self.library.media.image(name, self.page.feed_url)
        header, _, written = self.page.sources.get(name, "").partition(",")
        data = unquote_to_bytes(written)
        try:
            return base64.b64decode(data + b"==") if header.endswith(";base64") else data
        except binascii.Error:
            raise WinnowError(Message("The picture cannot be read.")) from None

    def load(self, name: str, width: int, appearance: Appearance) -> Picture:
        """A picture or formula, at most this wide."""
        if name.startswith(FORMULA):
            return Picture(
                formulas.draw(
                    self.page.sources[name], appearance.font, appearance.colours.text, width, appearance.ratio
                )
            )
        try:
            data = self.read(name)
        except WinnowError:
            return Picture(QImage())
        image = decode(data, width, appearance.ratio)
        if image.isNull():
            return Picture(image)
        backdrop = _backdrop(image, appearance)
        shown = with_backdrop(image, backdrop) if backdrop else image
        return Picture(shown, Animation.of(data, width, appearance.ratio), backdrop)


def _backdrop(image: QImage, appearance: Appearance) -> int:
    if appearance.colours is DARK:
        return LIGHT_BACKDROP if is_dark_on_transparent(image) else 0
    return DARK_BACKDROP if is_white_on_transparent(image) else 0
