"""The demo: sample feeds from the package, with some automation to look at."""

from reader.library import Library
from reader.messages import tr
from reader.model.automation import (
    PERIODS,
    Condition,
    ContentFilter,
    DuplicateFilter,
    Field,
    Group,
    Method,
    Operator,
    Precision,
    Rule,
)
from reader.model.subscriptions import Monitor, Settings


def fill_demo(library: Library) -> None:
    """Subscribe a library to the sample feeds.

    The articles come with the first refresh, through the same pipeline as any others.
    """
    from reader.accounts.local.demo import demo_outline

    library.save_settings(Settings(demo_started=library.clock()))
    library.subscriptions.import_outline(demo_outline())
    library.automation.save_filter(
        DuplicateFilter(
            name=tr("Each story once"), method=Method.STORY, precision=Precision.STRICT, period=PERIODS["3d"]
        )
    )
    library.monitors.save(Monitor(0, tr("Energy"), "tidal OR battery OR turbines"))
    episodes = Group((Condition(Field.ATTACHMENT, Operator.IS), Condition(Field.TITLE, Operator.BEGINS, "Episode")))
    library.automation.save_rule(Rule(name=tr("Podcast episodes"), conditions=episodes, tag=tr("Listen later")))
    round_ups = Group((Condition(Field.TITLE, Operator.CONTAINS, "long reads"),))
    library.automation.save_filter(ContentFilter(name=tr("No round-ups"), conditions=round_ups))
