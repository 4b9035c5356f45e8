"""The fitted model: a network with one hidden layer, which gives the log-odds that two stories are one event."""

import json
from functools import cache
from importlib.resources import files

import numpy as np

from reader.automation.stories.features import Features
from reader.automation.stories.vocabulary import Floats


class Model:
    def __init__(self, inputs: dict[str, list[float]], biases: list[float], outputs: list[float], bias: float) -> None:
        """`inputs` holds each feature's weight in each hidden unit."""
        self._names = list(inputs)
        self._inputs = np.array(list(inputs.values()), np.float32)
        self._biases, self._outputs, self._bias = np.array(biases, np.float32), np.array(outputs, np.float32), bias

    def __call__(self, features: Features) -> Floats:
        columns = np.array([features[name] for name in self._names], np.float32)
        scores: Floats = np.maximum(columns.T @ self._inputs + self._biases, 0) @ self._outputs + self._bias
        return scores


@cache
def fitted_model() -> Model:
    return Model(**json.loads(files("resources").joinpath("stories", "model.json").read_text(encoding="utf-8")))
