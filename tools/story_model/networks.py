"""Fits the two steps of Same story's model. Each is a linear model plus one hidden layer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse

from reader.automation.matching.same_story.arrays import Floats
from reader.automation.matching.same_story.model import Network, PairModel, Use
from tools.story_model.examples import LABELLED_ALONE, Batch

LEAST_WORD_USES = 8
# The inputs that each word has, as sums over its Uses. An input with a greater scale is regularised less.
WORD_INPUTS = np.array(
    [
        [2.1, 2.1, 1.2, 1.2, 0, 0, 0, 0, 0],  # in one title
        [-1.2, 1.2, -0.7, 0.7, 0, 0, 0, 0, 0],  # in the later title rather than the earlier
        [0, 0, 0.5, 0.5, 1.5, 0, 0, 0.5, 0],  # in both articles
        [0, 0, 0, 0, 0, 0, 0, 0, 1.5],  # opening a title
        [0, 0, 0, 0, 0, 0.7, 0.7, 0, 0],  # in one text
        [0, 0, 0, 0, 0, -0.4, 0.4, 0, 0],  # in the later text rather than the earlier
        [0, 0, 0, 0, 0, 0, 0, 0.7, 0],  # in a text and in the other article
        [1, 1, 0.5, 0.5, 0, 0.4, 0.4, 0, 0],  # in one article
    ]
).T
_WORD_PENALTY = 3e-4
_BATCH, _LEARNING_RATE, _WARM_UP_STEPS = 1024, 6e-3, 30


class _Settings(NamedTuple):
    units: int
    epochs: int
    weight_decay: float


_ALONE, _IN_CONTEXT = _Settings(64, 4, 0.5), _Settings(64, 12, 0.1)


def fit_alone(batches: Sequence[Batch]) -> PairModel:
    """The step that scores a pair by its features and its words."""
    words = sparse.vstack([batch.words for batch in batches]).tocsr()
    words.eliminate_zeros()
    stems = np.flatnonzero((words.T @ _weights(batches)).reshape(-1, len(Use)).sum(axis=1) >= LEAST_WORD_USES)
    network, of_words = _fit(batches, words[:, (len(Use) * stems[:, None] + np.arange(len(Use))).ravel()], _ALONE)
    return PairModel(_without(network, LABELLED_ALONE), stems, of_words)


def fit_in_context(batches: Sequence[Batch]) -> Network:
    """The step that scores a pair among its neighbours."""
    return _fit(batches, sparse.csr_array((len(_weights(batches)), 0), dtype=np.float32), _IN_CONTEXT)[0]


def _fit(batches: Sequence[Batch], words: sparse.csr_array, settings: _Settings) -> tuple[Network, Floats]:
    """The network, and a weight for each Use of each word."""
    values = np.vstack([batch.features for batch in batches])
    means, scales = values.mean(axis=0, dtype=np.float64), 1 / (values.std(axis=0, dtype=np.float64) + 0.05)
    values -= means
    values *= scales
    inputs, weights = torch.from_numpy(np.ascontiguousarray(values)), torch.from_numpy(_weights(batches)).float()
    labels = torch.from_numpy(np.concatenate([batch.labels for batch in batches])).float()

    torch.manual_seed(0)
    linear, hidden = torch.nn.Linear(len(means), 1), torch.nn.Linear(len(means), settings.units)
    output = torch.nn.Linear(settings.units, 1, bias=False)
    torch.nn.init.zeros_(linear.weight)
    of_words = torch.zeros(words.shape[1] // len(Use), WORD_INPUTS.shape[1], requires_grad=True)
    to_uses = torch.from_numpy(WORD_INPUTS.T).float()
    groups = [
        {"params": [*linear.parameters(), *hidden.parameters(), *output.parameters()]},
        {"params": [of_words], "weight_decay": 0, "lr": _LEARNING_RATE / 2},
    ]
    optimiser = torch.optim.AdamW(groups, _LEARNING_RATE, weight_decay=settings.weight_decay, fused=True)
    steps = [some for _ in range(settings.epochs) for some in torch.randperm(len(labels)).split(_BATCH)]
    schedule = warm_up_then_decay(optimiser, _WARM_UP_STEPS, len(steps))
    weights /= weights.mean()
    for some in steps:
        features, used = inputs[some], words[some.numpy()].tocoo()
        owners, uses, counts = map(torch.from_numpy, (used.row, used.col, used.data))
        scores = (linear(features) + output(hidden(features).relu()))[:, 0]
        scores = scores.index_add(0, owners, (of_words @ to_uses).ravel().index_select(0, uses) * counts)
        loss = torch.nn.functional.binary_cross_entropy_with_logits(scores, labels[some], weights[some])
        optimiser.zero_grad()
        (loss + _WORD_PENALTY * of_words.square().sum()).backward()
        optimiser.step()
        schedule.step()

    # The same network over unscaled features.
    direct, to_units = _array(linear.weight[0]) * scales, _array(hidden.weight) * scales
    intercept, of_units = _array(linear.bias[0]) - direct @ means, _array(hidden.bias) - to_units @ means
    network = Network(np.array(batches[0].names), intercept, direct, to_units, of_units, _array(output.weight[0]))
    return network, _array(of_words @ to_uses)


def warm_up_then_decay(optimiser: torch.optim.Optimizer, warm_up: int, steps: int) -> torch.optim.lr_scheduler.LambdaLR:
    """A learning rate that rises over the first steps, and falls to 0 by the last."""
    return torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: min((n + 1) / warm_up, 1 - n / steps))


def _without(network: Network, name: str) -> Network:
    """The network with one feature fixed at 0."""
    kept = network.names != name
    return network._replace(names=network.names[kept], linear=network.linear[kept], hidden=network.hidden[:, kept])


def _array(tensor: torch.Tensor) -> Floats:
    return np.asarray(tensor.numpy(force=True), np.float64)


def _weights(batches: Sequence[Batch]) -> Floats:
    return np.concatenate([batch.weights for batch in batches])
