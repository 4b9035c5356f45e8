"""What the fitted model is told about a pair."""

import numpy as np

from reader.automation.matching.same_story.arrays import Floats, cosine, sums
from reader.automation.matching.same_story.background import background, general_weights
from reader.automation.matching.same_story.developments import signs_of_development
from reader.automation.matching.same_story.lexicon import AFFIX, DEVELOPMENTS, ENGLISH, IN_TEXT, KINDS, NUMBER, OUTCOMES
from reader.automation.matching.same_story.overlap import Overlap, Side
from reader.automation.matching.same_story.sketch import Field
from reader.automation.matching.same_story.small_libraries import smallness
from reader.automation.matching.same_story.word_index import WordIndex

_TINY = 0.01
# Below this weight a text says too little to compare.
LEAST_TEXT = 2.0
_LEAD_TOKENS = 28  # with the title
_OPENING_TOKENS = 14  # after the title


def features(pairs: Overlap) -> dict[str, Floats]:
    """Each feature by name, with a value for each pair. The pairs must have been weighed by a word index."""
    assert pairs.index
    found = (
        _of_titles(pairs)
        | _of_texts(pairs)
        | _of_recent_use(pairs, pairs.index)
        | _of_cues(pairs)
        | _of_circumstances(pairs)
    )
    earlier, later = _of_side(pairs.earlier, pairs.later), _of_side(pairs.later, pairs.earlier)
    for name in earlier:
        found[f"least {name}"] = np.minimum(earlier[name], later[name])
        found[f"most {name}"] = np.maximum(earlier[name], later[name])
        found[f"later {name}"] = later[name] - earlier[name]
    # Without texts, nothing can show that two names belong to one story.
    for name in ("least names unknown", "least rarest word unknown", "least figures unknown"):
        found[f"{name}, without texts"] = found[name] * (1 - found["have texts"])
    return found


def _of_side(side: Side, other: Side) -> dict[str, Floats]:
    weights = np.where(side.has(AFFIX) & ~side.in_other_title, side.weights / 2, side.weights)
    whole = side.total(weights) + _TINY
    unknown = weights * ~side.in_other
    ordinary = ~side.is_name & ~side.is_figure
    remaining = side.length[side.pairs] - side.places * 1.0
    in_other_text = side.in_other & ~side.in_other_title
    earliness = np.exp(np.minimum(other.length[side.pairs] - side.other_places, 0) / _OPENING_TOKENS)
    # Another report drops "says" more readily than "arrested", however rare each is.
    keep_rates = background().keep_rates[side.stems].astype(np.float64)
    return {
        "keep rate": side.total(keep_rates) / (side.length + _TINY),
        "share of usually kept words known": side.total(keep_rates**2 * side.in_other)
        / (side.total(keep_rates**2) + _TINY),
        "surprise at the unknown words": np.log1p(side.total(-np.log1p(-keep_rates) * ~side.in_other)),
        "most often kept word unknown": side.most(keep_rates * ~side.in_other),
        "title weight": np.log1p(whole),
        "share in the other title": side.total(weights * side.in_other_title) / whole,
        "share in the other article": side.total(weights * side.in_other) / whole,
        "share of ordinary words known": side.total(weights * (ordinary & side.in_other))
        / (side.total(weights * ordinary) + 0.2),
        "share of the first words known": side.total(weights * (side.in_other & (side.places < 5)))
        / (side.total(weights * (side.places < 5)) + _TINY),
        "opening words known": side.total(side.in_other & (side.places < 2)),
        "words before a shared one": np.log1p(side.length - side.most(side.in_other_title * remaining)),
        "length": np.log1p(side.length),
        "weight unknown to the other": np.log1p(side.total(unknown)),
        # What a title and its text both tell is the article's point, not decoration.
        "main point unknown": np.log1p(side.total(unknown * side.has(IN_TEXT))),
        "rarest word unknown": side.most(unknown),
        "names unknown": np.log1p(side.total(unknown * side.is_name)),
        "figures unknown": np.minimum(side.total(side.is_figure & ~side.in_other), 2),
        "share of the title in its text": side.total(weights * side.has(IN_TEXT)) / whole,
        # A text opens with its main point, and gives the background later.
        "share in the other text": side.total(weights * in_other_text) / whole,
        "share early in the other text": side.total(weights * in_other_text * earliness) / whole,
        "share of the lead known": _share_of_lead_known(side),
        "text weight": np.log1p(side.text_weight),
    }


def _share_of_lead_known(side: Side) -> Floats:
    """How much of the text's first words the other article has."""
    opening = np.flatnonzero(
        ~side.all_in_title & (side.all_tokens.places < side.length[side.all_tokens.owners] + _OPENING_TOKENS)
    )
    owners, weights, count = side.all_tokens.owners[opening], side.all_weights[opening], len(side.rows)
    return sums(owners, weights * side.all_in_other[opening], count) / (sums(owners, weights, count) + 0.3)


def _of_titles(pairs: Overlap) -> dict[str, Floats]:
    earlier, later = pairs.sides
    shared = earlier.in_other_title
    weight, general = earlier.total(earlier.weights * shared), earlier.total(earlier.general_weights * shared)
    continues = np.zeros_like(shared)
    continues[1:] = shared[1:] & shared[:-1] & (np.diff(earlier.other_places) == 1) & (earlier.places[1:] > 0)
    ordinary = shared & ~earlier.is_name & ~earlier.is_figure
    return {
        "title cosine": cosine(weight, *(side.total(side.weights) for side in pairs.sides)),
        "general title cosine": pairs.title_cosines,
        "plain title cosine": cosine(earlier.total(shared), earlier.length * 1.0, later.length * 1.0),
        "shared title weight": np.log1p(weight),
        "shared general weight": np.log1p(general),
        "topicality": (general - weight) / (general + _TINY),
        "rarest shared word": earlier.most(earlier.weights * shared),
        "shared ordinary words": np.log1p(earlier.total(earlier.weights * ordinary)),
        "shared names": np.log1p(earlier.total(earlier.weights * (shared & earlier.is_name))),
        "shared figures": np.minimum(earlier.total(shared & earlier.has(NUMBER)), 2),
        # A name of several words is one piece of evidence.
        "shared phrases": np.log1p(earlier.total(earlier.weights * (shared & ~continues))),
        "share in phrases": earlier.total(continues) / (earlier.total(shared) + _TINY),
        "replaced weight": np.log1p(
            np.minimum(
                *(side.total(side.weights * chosen) for side, chosen in zip(pairs.sides, pairs.slots, strict=True))
            )
        ),
        "replaced name": earlier.any(pairs.replaced(*(side.is_name & ~side.in_other for side in pairs.sides))[0]) * 1.0,
        "same headline": pairs.share(Field.CORE) * 1.0,
    }


def _of_texts(pairs: Overlap) -> dict[str, Floats]:
    earlier, later = pairs.sides
    mine, theirs = pairs.shared
    weights, total = pairs.shared_weights, pairs.total_shared
    have_texts = pairs.shorter_text_weight >= LEAST_TEXT
    in_titles = earlier.all_in_title[mine] & later.all_in_title[theirs]
    is_ordinary = background().is_ordinary[earlier.all_tokens.stems[mine]]
    # A shared word opens a phrase if the next word of the one article is the next word of the other.
    # An article's first word continues nothing: what stands before it in the arrays belongs to another pair.
    partners = np.full(len(earlier.all_weights) + 1, -1)
    partners[mine] = np.where(earlier.all_tokens.places[mine] * later.all_tokens.places[theirs] > 0, theirs, -1)
    in_phrase = partners[mine + 1] == theirs + 1
    return {
        "have texts": have_texts * 1.0,
        "text cosine": cosine(pairs.shared_text_weight, earlier.text_weight, later.text_weight) * have_texts,
        "whole cosine": cosine(total(weights), earlier.all_weight, later.all_weight),
        "lead cosine": _lead_cosine(pairs),
        "share of the shorter": total(weights) / (np.minimum(earlier.all_weight, later.all_weight) + _TINY),
        "shared weight": np.log1p(total(weights)),
        "shared beyond titles": np.log1p(total(weights * ~in_titles)),
        "shared ordinary weight": np.log1p(total(weights * is_ordinary)),
        "shared words": np.log1p(total(weights > 0.1)),
        "shared numbers": np.log1p(total(weights * (pairs.shared_flags & NUMBER > 0))),
        "shared in text phrases": np.log1p(total(in_phrase & ~in_titles)),
        "shared apart": np.log1p(total(weights * ~in_phrase)),
        "same opening": pairs.share(Field.OPENING) * 1.0,
    }


def _lead_cosine(pairs: Overlap) -> Floats:
    """The likeness of the titles and the first words after them."""
    leads = [side.all_tokens.places < _LEAD_TOKENS for side in pairs.sides]
    earlier, later = (
        sums(side.all_tokens.owners, side.all_weights * lead, len(pairs))
        for side, lead in zip(pairs.sides, leads, strict=True)
    )
    in_both = leads[0][pairs.shared[0]] & leads[1][pairs.shared[1]]
    return cosine(pairs.total_shared(pairs.shared_weights * in_both), earlier, later)


def _of_recent_use(pairs: Overlap, index: WordIndex) -> dict[str, Floats]:
    """How many other articles had lately used the shared words: few for one report, many for a running story."""
    mine, theirs = pairs.shared
    total, weights = pairs.total_shared, general_weights(pairs.earlier.all_tokens.stems[mine])
    uses = index.earlier_uses(pairs.later.rows)[theirs]
    return {
        "shared with few others": np.log1p(total(weights / np.maximum(uses, 1))),
        "shared with no other": np.log1p(total(weights * (uses <= 1))),
        "burst": total(weights - pairs.later.all_weights[theirs]) / (total(weights) + _TINY),
        "burst before": total(weights - pairs.earlier.all_weights[mine]) / (total(weights) + _TINY),
    }


def _of_cues(pairs: Overlap) -> dict[str, Floats]:
    earlier, later = pairs.earlier.cues, pairs.later.cues
    places = {"in one": earlier ^ later, "in the later only": later & ~earlier, "in both": earlier & later}
    found: dict[str, Floats] = {
        f"{kind} {place}": (cues & bits > 0) * 1.0
        for kind, bits in (KINDS | {"outcome": OUTCOMES, "development": DEVELOPMENTS}).items()
        for place, cues in places.items()
    }
    found |= {name: flags.astype(np.float64) for name, flags in signs_of_development(pairs).items()}
    return found


def _of_circumstances(pairs: Overlap) -> dict[str, Floats]:
    return {
        "same publisher": pairs.same_publisher * 1.0,
        "English": pairs.corpus.have_cue(ENGLISH, pairs.later.rows) * 1.0,
        "small library": smallness(pairs.corpus, pairs.later.rows),
        "same feed": pairs.same_feed * 1.0,
        "renamed": pairs.is_renamed * 1.0,
        "renamed, and hours later": pairs.is_renamed * np.log1p(pairs.hours),
        "hours": np.log1p(pairs.hours),
        "hours of the first day": np.log1p(np.minimum(pairs.hours, 24)),
        "within the hour": np.exp(-pairs.hours),
        "recurring headline": np.log(np.minimum(pairs.repeats(Field.HEADLINE), 8)),
    }
