"""Trying filters and rules on articles. The judge decides which articles, and what follows from the answers."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto

import numpy as np

from reader.automation import groups
from reader.automation.archive import Archive
from reader.automation.conditions import Findings, fields_of
from reader.automation.matching.methods import needs_of
from reader.automation.matching.pairs import Ints, PairValues
from reader.automation.matching.shortlist import shortlist
from reader.automation.originals import Comparison, find_duplicates
from reader.automation.verdicts import Verdicts
from reader.messages import Message
from reader.model.automation import ContentFilter, DuplicateFilter, Field, Filter, Hiding, Key, Pool, Rule, Span
from reader.model.features import PairFeature

# Same story weighs every article around those that it judges. Released articles can lie all over a long history, which
# would take minutes, so it judges only the newest of them.
MOST_AROUND_RELEASED = 30_000
# Its cross-encoder is slower still. It reads the close calls of all arrivals, but otherwise only those of the newest
# articles. Older ones keep the opinions that are stored, or go without.
MOST_READ_OF_HISTORY = 1500
# With this many articles around each that is judged, and so many more, a shortlist spares comparing most of them.
_FEW, _SMALL_POOL = 4, 5000


class Occasion(Enum):
    """Why articles are put before the filters."""

    ARRIVAL = auto()
    SAVE = auto()
    RELEASE = auto()


def removed_by_content(
    archive: Archive, filters: Sequence[ContentFilter], ids: Collection[int]
) -> dict[int, tuple[int, Message]]:
    """The first content filter that removes each article, and why."""
    findings, covered = _findings(archive, filters, ids)
    removed: dict[int, tuple[int, Message]] = {}
    for filter, mine in zip(filters, covered, strict=True):
        meeting = findings.meeting(filter.conditions)
        ids = (mine - meeting if filter.keep else mine & meeting).difference(removed)
        removed |= {id: (filter.id, reason) for id, reason in findings.reasons(filter.conditions, ids).items()}
    return removed


def rule_matches(archive: Archive, rules: Sequence[Rule], ids: Collection[int]) -> list[dict[int, Message]]:
    """For each rule, the articles that it matches, and why."""
    findings, covered = _findings(archive, rules, ids)
    return [
        findings.reasons(rule.conditions, mine & findings.meeting(rule.conditions))
        for rule, mine in zip(rules, covered, strict=True)
    ]


def duplicates_among(
    archive: Archive,
    verdicts: Verdicts,
    filters: Sequence[DuplicateFilter],
    ids: Collection[int],
    immune: set[int],
    occasion: Occasion,
) -> list[Hiding]:
    """Those of these articles that repeat a visible one or an earlier one of their own. `at` is left as 0."""
    times = archive.times(ids)
    if not times:
        return []
    reach = 2 * max(filter.period for filter in filters)
    anchors = groups.by_article(verdicts.anchors_between(min(times.values()) - reach, max(times.values()) + reach))
    anchors = {id: anchor for id, anchor in anchors.items() if anchor.original_id not in times}
    found = find_duplicates(
        list(_comparisons(archive, verdicts, filters, times, anchors, occasion)),  # large, and so not kept
        _array(times),
        _array(immune),
        _array(archive.feeds_outside_newsfeed()),
    )
    return [
        Hiding(id, filter_id, anchors[partner_id].original_id, reason, 0, partner_id)
        if partner_id in anchors
        else Hiding(id, filter_id, partner_id, reason, 0)
        for id, filter_id, partner_id, reason in found
    ]


def reasons_now(archive: Archive, filter: Filter, hidings: Sequence[Hiding]) -> list[Message | None]:
    """Why a filter would hide each article, behind that partner if it has one, or None if it would not."""
    if isinstance(filter, ContentFilter):
        removed = removed_by_content(archive, [filter], [hiding.article_id for hiding in hidings])
        return [removed[h.article_id][1] if h.article_id in removed else None for h in hidings]
    members, needs = set(groups.members_of(hidings)), needs_of(filter)
    if needs.lookback:
        comparison = _comparison_around(archive, filter, archive.times(members), are_arrivals=False)
    else:
        comparison = Comparison(filter, archive.pool_of(members, needs.key))
    return comparison.reasons([(hiding.article_id, hiding.partner_id or 0) for hiding in hidings])


def _findings(
    archive: Archive, users: Sequence[ContentFilter | Rule], ids: Collection[int]
) -> tuple[Findings, list[set[int]]]:
    """The conditions of filters or rules tried on these articles, and the articles that each of them covers."""
    by_source = {user.source: user for user in users}
    covered = {source: archive.covered(user, ids) for source, user in by_source.items()}
    conditions = [user.conditions for user in users]
    texts = archive.texts(set().union(*covered.values()), fields_of(conditions))
    return Findings(conditions, texts), [covered[user.source] for user in users]


def _comparisons(
    archive: Archive,
    verdicts: Verdicts,
    filters: Sequence[DuplicateFilter],
    times: Mapping[int, int],
    anchors: Mapping[int, Hiding],
    occasion: Occasion,
) -> Iterator[Comparison]:
    """A comparison for each filter that covers some of these articles, with what is decided but not yet stored."""
    shown = _array(id for id, hiding in verdicts.decided.items() if not hiding)
    hidden = _array(verdicts.hidden_ids())
    for filter in filters:
        if covered := archive.covered(filter, times):
            theirs = {id: times[id] for id in covered}
            if occasion is Occasion.RELEASE and needs_of(filter).lookback:
                theirs = _newest_affordable(archive, filter, theirs)
            comparison = _comparison_around(archive, filter, theirs, occasion is Occasion.ARRIVAL)
            comparison.overrule(shown, hidden)
            standing_in = archive.covered(filter, anchors)
            comparison.overrule(_array(standing_in), _array(groups.originals_of(anchors[id] for id in standing_in)))
            yield comparison


def _newest_affordable(archive: Archive, filter: DuplicateFilter, times: dict[int, int]) -> dict[int, int]:
    """The newest of these articles, as many as have at most MOST_AROUND_RELEASED around them, and at least a period."""
    before = filter.period + needs_of(filter).lookback
    _, around = archive.times_between(filter, _spans(list(times.values()), before, after=filter.period))
    if len(around) <= MOST_AROUND_RELEASED:
        return times
    since = min(np.sort(around).item(-MOST_AROUND_RELEASED) + before, max(times.values()) - filter.period)
    return {id: time for id, time in times.items() if time >= since}


def _comparison_around(
    archive: Archive, filter: DuplicateFilter, times: Mapping[int, int], are_arrivals: bool
) -> Comparison:
    """A comparison for some articles, given with their times."""
    needs = needs_of(filter)
    spans = _spans(list(times.values()), before=filter.period + needs.lookback, after=filter.period)
    if isinstance(needs.key, Key):
        ids, around = archive.times_between(filter, spans)
        if len(ids) > _SMALL_POOL + _FEW * len(times):
            texts = archive.texts(ids.tolist(), [Field.URL if needs.key is Key.URL else Field.TITLE])
            listed = shortlist(filter, archive.pool_of(times, needs.key), ids, around, texts)
            return Comparison(filter, archive.pool_of(listed | times.keys(), needs.key))
    pool = archive.pool_between(filter, spans, needs.key)
    if needs.of_pairs:
        return Comparison(filter, pool, _pair_values(archive, needs.of_pairs, pool, are_arrivals))
    return Comparison(filter, pool)


def _pair_values(archive: Archive, feature: PairFeature, pool: Pool, are_arrivals: bool) -> PairValues:
    times = np.asarray(pool.times)
    since = int((times if are_arrivals else np.sort(times)[-MOST_READ_OF_HISTORY:]).min(initial=1 << 62))

    def values(earlier: Ints, later: Ints) -> list[float]:
        return archive.pair_values(feature, list(zip(earlier.tolist(), later.tolist(), strict=True)), since)

    return values


def _spans(times: list[int], before: int, after: int) -> list[Span]:
    """The stretches of time around these moments, merged where they overlap."""
    ordered = np.sort(times)
    gaps = np.flatnonzero(np.diff(ordered) > before + after)
    starts, ends = ordered[[0, *gaps + 1]] - before, ordered[[*gaps, -1]] + after
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


def _array(ids: Iterable[int]) -> Ints:
    return np.fromiter(ids, np.int64)
