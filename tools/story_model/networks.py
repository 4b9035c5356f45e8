"""Fits the two steps of Same story's model. Each is the mean of a logistic regression and a small neural network."""

import warnings
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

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


def fit_alone(batches: Sequence[Batch]) -> PairModel:
    """The step that scores a pair by its features and its words."""
    weights = _weights(batches)
    words = sparse.vstack([batch.words for batch in batches]).tocsc()
    stems = np.flatnonzero(((words > 0).T @ weights).reshape(-1, len(Use)).sum(axis=1) >= LEAST_WORD_USES)
    words = words[:, (len(Use) * stems[:, None] + np.arange(len(Use))).ravel()]
    inputs = words @ sparse.kron(sparse.eye(len(stems)), WORD_INPUTS)
    network, of_words = _fit(batches, inputs, strength=0.008, units=48, epochs=8)
    return PairModel(_without(network, LABELLED_ALONE), stems, of_words.reshape(len(stems), -1) @ WORD_INPUTS.T)


def fit_in_context(batches: Sequence[Batch]) -> Network:
    """The step that scores a pair among its neighbours."""
    no_words = sparse.csr_array((len(_weights(batches)), 0))
    return _fit(batches, no_words, strength=0.1, units=24, epochs=20)[0]


def _fit(
    batches: Sequence[Batch], words: sparse.sparray, strength: float, units: int, epochs: int
) -> tuple[Network, Floats]:
    names = list(batches[0].features)
    values = np.vstack([_columns(batch.features, names) for batch in batches])
    is_same, weights = np.concatenate([batch.is_same for batch in batches]), _weights(batches)
    means, scales = values.mean(axis=0), 1 / (values.std(axis=0) + 0.05)
    values = (values - means) * scales

    inputs = sparse.hstack([sparse.csr_array(values), words]).tocsr().astype(np.float32)
    regression = LogisticRegression(C=strength, max_iter=300, tol=5e-4).fit(inputs, is_same, weights)
    # A few passes keep the network from learning the labels' noise.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        neural = MLPClassifier((units,), alpha=1.5, batch_size=512, max_iter=epochs, random_state=0)
        neural.fit(values, is_same, weights)

    # The mean of both, over unscaled features.
    linear, of_words = np.split(regression.coef_[0] / 2, [len(names)])
    linear, hidden = linear * scales, neural.coefs_[0].T * scales
    intercept = (regression.intercept_[0] + neural.intercepts_[1][0]) / 2 - linear @ means
    hidden_intercepts, output = neural.intercepts_[0] - hidden @ means, neural.coefs_[1][:, 0] / 2
    return Network(np.array(names), intercept, linear, hidden, hidden_intercepts, output), of_words


def _without(network: Network, name: str) -> Network:
    """The network with one feature fixed at 0."""
    kept = network.names != name
    return network._replace(names=network.names[kept], linear=network.linear[kept], hidden=network.hidden[:, kept])


def _columns(features: Mapping[str, Floats], names: Sequence[str]) -> NDArray[np.float32]:
    return np.array([features[name] for name in names], np.float32).T


def _weights(batches: Sequence[Batch]) -> NDArray[np.float32]:
    return np.concatenate([batch.weights for batch in batches], dtype=np.float32)
