"""A small attention network that corrects doubtful scores of English pairs, by reading their words in order.

It sees what counts of shared words cannot: that "expel" says what "oust" does, and that "sister of …" opens an angle.
"""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reader.automation.matching.pairs import Ints
from reader.automation.matching.same_story.arrays import Floats, batches
from reader.automation.matching.same_story.background import background
from reader.automation.matching.same_story.lexicon import (
    AFFIX,
    CAPITAL,
    DATE,
    ENGLISH,
    IN_TEXT,
    NEGATED,
    NUMBER,
    PROPER,
    STEM_BITS,
)
from reader.automation.matching.same_story.overlap import Overlap, Side

TITLE_PLACES, PLACES = 16, 28  # for the words of one article: its title's, then its text's first
_RARITIES = (0.15, 0.35, 0.7)
# What is noted of a word: where the other article has it, its kind and rarity, and three of its flags.
_TRAITS = (3, 4, len(_RARITIES) + 1, 2, 2, 2)
TRAIT_CODES = 1 + int(np.prod(_TRAITS))
_CUES = np.arange(ENGLISH.bit_length())
_PAIRS_AT_ONCE = 64  # so that every layer stays in the processor's cache
_DECIMALS = 3  # matrix products differ in their last bits with the size of the batch


class Inputs(NamedTuple):
    """Arrays with a line for each pair. The first two have a row for each article and a column for each place."""

    words: Any  # lines of the vocabulary, or 0 for another word
    traits: Any  # 0 in an empty place
    circumstances: Any


def corrections(xp: ModuleType, weights: Mapping[str, Any], inputs: Inputs) -> Any:
    """The log-odds to add to each pair. `xp` is NumPy, or PyTorch for fitting."""

    def layer(name: str, *parts: Any) -> Any:
        joined = xp.concatenate(parts, -1)
        flat = joined.reshape(-1, joined.shape[-1]) @ weights[name] + weights[f"{name} bias"]
        return flat.clip(min=0).reshape(*joined.shape[:-1], -1)

    is_word = (inputs.traits > 0)[..., None]
    words = (weights["words"][inputs.words] + weights["traits"][inputs.traits] + weights["places"]) * is_word
    words = (words + layer("phrases", xp.roll(words, 1, 2), words, xp.roll(words, -1, 2))) * is_word

    # Each word is set beside the other article's words that are most like it, or beside nothing.
    keys = words @ weights["keys"]
    likeness = (
        xp.exp((keys[:, 0] @ keys[:, 1].swapaxes(1, 2)).clip(max=20)) * is_word[:, 0] * is_word[:, 1].swapaxes(1, 2)
    )
    likeness = xp.stack([likeness, likeness.swapaxes(1, 2)], 1)
    others = (likeness / (likeness.sum(-1)[..., None] + 1)) @ words[:, [1, 0]]
    compared = layer("comparison", words, others, words * others) * is_word

    title, text = compared[:, :, :TITLE_PLACES], compared[:, :, TITLE_PLACES:]
    pooled = xp.concatenate([xp.amax(title, 2), title.mean(2), text.mean(2)], -1).reshape(len(words), -1)
    return layer("pair", pooled, inputs.circumstances) @ weights["output"]


class Vocabulary:
    """The stems that have vectors of their own. Names have none, since they would only recall the fitted news."""

    def __init__(self, stems: Ints) -> None:
        self.stems = stems
        self._lines = np.zeros(1 << STEM_BITS, np.int16)
        self._lines[stems] = np.arange(1, len(stems) + 1)

    def inputs(self, pairs: Overlap, scores: Floats) -> Inputs:
        words, traits = np.zeros((2, len(pairs), 2, PLACES), np.int16)
        for is_later, side in enumerate(pairs.sides):
            owners, places, stems, _ = side.all_tokens
            places = np.where(side.all_in_title, places, places - side.length[owners] + TITLE_PLACES)
            fits = places < np.where(side.all_in_title, TITLE_PLACES, PLACES)
            cells = owners[fits], is_later, places[fits]
            words[cells], traits[cells] = self._lines[stems[fits]], _traits(side, np.flatnonzero(fits))
        cues = [side.cues[:, None] >> _CUES & 1 for side in pairs.sides]
        circumstances = [scores / 2, np.log1p(pairs.hours) / 2, pairs.same_feed, pairs.same_publisher, *cues]
        return Inputs(words, traits, np.column_stack(circumstances).astype(np.float32))


def _traits(side: Side, tokens: Ints) -> Ints:
    stems, flags = side.all_tokens.stems[tokens], side.all_tokens.flags[tokens]
    in_other = side.all_in_other[tokens].astype(np.int64) + side.all_in_other_title[tokens]
    is_name = (flags & PROPER > 0) | ~background().is_ordinary[stems]
    kinds = np.select([flags & (NUMBER | DATE) > 0, is_name, flags & CAPITAL > 0], [3, 2, 1])
    rarities = np.searchsorted(_RARITIES, background().weights[stems])
    flagged = (flags & flag > 0 for flag in (IN_TEXT, AFFIX, NEGATED))
    return 1 + np.ravel_multi_index((in_other, kinds, rarities, *flagged), _TRAITS)


class Attention(NamedTuple):
    """The network with its fitted weights."""

    vocabulary: Vocabulary
    weights: Mapping[str, NDArray[np.float32]]

    def corrected(self, pairs: Overlap, scores: Floats) -> Floats:
        inputs = self.vocabulary.inputs(pairs, scores)
        parts = (Inputs._make(each[part] for each in inputs) for part in batches(len(pairs), _PAIRS_AT_ONCE))
        return np.asarray(
            scores + np.concatenate([corrections(np, self.weights, part) for part in parts]).round(_DECIMALS)
        )

    def arrays(self) -> dict[str, NDArray[Any]]:
        """What `fitted_attention` reads."""
        weights = {name: array.astype("f2") for name, array in self.weights.items()}
        return weights | {"stems": self.vocabulary.stems.astype("u4")}


@cache
def fitted_attention() -> Attention:
    with files("resources").joinpath("same_story", "attention.npz").open("rb") as file:
        arrays = dict(np.load(file))
    return Attention(
        Vocabulary(arrays.pop("stems")), {name: array.astype(np.float32) for name, array in arrays.items()}
    )
