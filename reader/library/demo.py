"""The demo: sample feeds from the package, with some automation to look at."""

from reader.library import Library
from reader.messages import tr
from reader.model.automation import (
    PERIODS,
    DuplicateFilter,
    Method,
)
from reader.model.subscriptions import Settings


def fill_demo(library: Library) -> None:
    """The articles come with the first refresh, through the same pipeline as any others."""
    from reader.feeds.demo import demo_outline

    library.save_settings(Settings(demo_started=library.clock()))
    library.subscriptions.import_outline(demo_outline())
    library.automation.save_filter(
        DuplicateFilter(name=tr("Each story once"), method=Method.STORY, period=PERIODS["3d"])
    )
