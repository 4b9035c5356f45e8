"""The subscriptions of the demo."""

from importlib.resources import files

from reader.content.opml import read_opml
from reader.model.subscriptions import Outline


def demo_outline() -> Outline:
    return read_opml(files("resources").joinpath("demo", "subscriptions.opml").read_bytes())
