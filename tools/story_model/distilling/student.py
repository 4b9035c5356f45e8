"""Fits the attention network to the teacher's corrections."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch

from reader.automation.matching.same_story.arrays import Floats, batches
from reader.automation.matching.same_story.attention import (
    PLACES,
    TRAIT_CODES,
    Attention,
    Inputs,
    Vocabulary,
    corrections,
)
from reader.automation.matching.same_story.background import background
from reader.automation.matching.same_story.headline import terms
from reader.automation.matching.same_story.lexicon import FLAG_BITS, WORD_TOKENS
from reader.automation.matching.same_story.overlap import MOST_PAIRS, Overlap
from tools.story_model.distilling.pairs import DoubtfulPairs

# More passes only learn the articles by heart, and a wider network gains little for its time.
WIDTH, KEY_WIDTH, UNITS = 48, 24, 64
EPOCHS, BATCH, LEARNING_RATE, WEIGHT_DECAY = 3, 128, 3e-3, 0.05
WORD_DROPOUT = 0.1
_LEAST_ARTICLES = 20


def common_words(all_pairs: Sequence[DoubtfulPairs]) -> dict[int, str]:
    """The ordinary stems of these pairs' articles that are not rare, each with its usual spelling."""
    contents = {content for pairs in all_pairs for both in pairs.contents() for content in both}
    counts = Counter(word for each in contents for word in set(terms(f"{each.title} {each.text[:150]}")))
    spellings: dict[int, str] = {}
    uses: Counter[int] = Counter()
    for word, count in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
        stem = WORD_TOKENS[word] >> FLAG_BITS
        spellings.setdefault(stem, word)
        uses[stem] += count
    return {stem: spellings[stem] for stem in uses if uses[stem] >= _LEAST_ARTICLES and background().is_ordinary[stem]}


def inputs_of(vocabulary: Vocabulary, all_pairs: Sequence[DoubtfulPairs]) -> Inputs:
    parts = []
    for pairs in all_pairs:
        corpus = pairs.articles.corpus()
        for part in batches(len(pairs.scores), MOST_PAIRS):
            parts.append(vocabulary.inputs(Overlap(corpus, pairs.earlier[part], pairs.later[part]), pairs.scores[part]))
    return Inputs._make(map(np.concatenate, zip(*parts, strict=True)))


def fit_student(vocabulary: Vocabulary, vectors: Floats, inputs: Inputs, wanted: Floats) -> Attention:
    """`vectors` has a pretrained vector for each stem of the vocabulary, and `wanted` a correction for each pair."""
    torch.manual_seed(0)
    weights = _first_weights(vectors, inputs.circumstances.shape[1])
    words, traits, circumstances, targets = map(torch.from_numpy, (*inputs, wanted.astype(np.float32)))
    optimiser = torch.optim.AdamW(weights.values(), LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    steps = EPOCHS * -(-len(wanted) // BATCH)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: min((n + 1) / 200, 1 - n / steps))
    for _ in range(EPOCHS):
        for some in torch.randperm(len(wanted)).split(BATCH):
            kept = words[some].long() * (torch.rand(words[some].shape) > WORD_DROPOUT)
            found = corrections(torch, weights, Inputs(kept, traits[some].long(), circumstances[some]))
            optimiser.zero_grad()
            torch.nn.functional.mse_loss(found, targets[some]).backward()
            optimiser.step()
            schedule.step()
    return Attention(vocabulary, {name: each.numpy(force=True) for name, each in weights.items()})


def _first_weights(vectors: Floats, circumstances: int) -> dict[str, torch.Tensor]:
    """The words start from the principal components of their pretrained vectors, and the rest at random."""
    centred = vectors - vectors.mean(axis=0)
    words = centred @ np.linalg.svd(centred, full_matrices=False)[2][:WIDTH].T
    weights = {
        "words": torch.from_numpy(np.vstack([np.zeros(WIDTH), 0.4 * words / words.std()])).float(),
        "traits": torch.zeros(TRAIT_CODES, WIDTH),
        "places": 0.1 * torch.randn(2, PLACES, WIDTH),
        "keys": 0.7 * torch.eye(WIDTH, KEY_WIDTH),
        "output": 0.05 * torch.randn(UNITS),
    }
    layers = {
        "phrases": (3 * WIDTH, WIDTH),
        "comparison": (3 * WIDTH, WIDTH),
        "pair": (6 * WIDTH + circumstances, UNITS),
    }
    for name, (size, units) in layers.items():
        weights |= {name: torch.randn(size, units) / size**0.5, f"{name} bias": torch.zeros(units)}
    return {name: each.requires_grad_() for name, each in weights.items()}
