"""Small operations on the elements of a parsed page."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lxml.html import HtmlElement


def classes(element: "HtmlElement") -> list[str]:
    return str(element.get("class", "")).split()


def replace_with_text(element: "HtmlElement", text: str) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = "span", text
