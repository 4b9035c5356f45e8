"""Three passes of the cross-encoder over its examples."""

import copy
from collections.abc import Sequence

import numpy as np
import torch

from reader.automation.matching.same_story.arrays import batches
from reader.automation.matching.same_story.cross_encoder import encode
from tools.story_model.fine_tuning.examples import Example
from tools.story_model.fine_tuning.network import CrossEncoder
from tools.story_model.networks import warm_up_then_decay

_BATCH, _WARM_UP_STEPS = 40, 50
_FIRST_RATE, _SECOND_RATE, _THIRD_RATE = 1.1e-4, 7e-5, 3e-5
_SHARE_OF_FIRST_PASS = 0.25  # in the final weights, which undoes some of what was learnt by heart
_SHARE_KNOWN = 0.5  # of the score, which is added to the model's log-odds so that it learns the rest


class FineTuning:
    """It learns the task from the English streams, and then from all of them, with the few Polish pairs twice."""

    def __init__(self, of_streams: Sequence[Example]) -> None:
        torch.manual_seed(0)
        self._first, rng = CrossEncoder(), np.random.default_rng(0)
        _train(self._first, [each for each in of_streams if each.language == "en"], _FIRST_RATE)
        self._second = copy.deepcopy(self._first)
        again = [*of_streams, *(each for each in of_streams if each.language != "en")]
        _train(self._second, [each.varied(rng) for each in again], _SECOND_RATE)

    def finished_on(self, of_days: Sequence[Example]) -> CrossEncoder:
        """A copy after a last pass over these examples."""
        model = copy.deepcopy(self._second)
        _train(model, of_days, _THIRD_RATE)
        for weight, former in zip(model.parameters(), self._first.parameters(), strict=True):
            weight.data.lerp_(former.data, _SHARE_OF_FIRST_PASS)
        return model


def _train(model: CrossEncoder, examples: Sequence[Example], learning_rate: float) -> None:
    """A copy in bfloat16, which is three times as fast, works out the gradients for the model's exact weights."""
    model.train()
    fast = copy.deepcopy(model).to(torch.bfloat16)
    weights, fast_weights = ([each for each in one.parameters() if each.requires_grad] for one in (model, fast))
    encoded = [torch.from_numpy(encode(each.pair).T) for each in examples]
    steps = _of_like_lengths(list(map(len, encoded)))
    optimiser = torch.optim.AdamW(weights, learning_rate, betas=(0.9, 0.98), fused=True)
    schedule = warm_up_then_decay(optimiser, _WARM_UP_STEPS, len(steps))
    for some in steps:
        inputs = torch.nn.utils.rnn.pad_sequence([encoded[each] for each in some], batch_first=True)
        scores, labels = torch.tensor([(examples[each].score, examples[each].label) for each in some]).T
        found = fast(*inputs.unbind(-1)) + _SHARE_KNOWN * scores
        gradients = torch.autograd.grad(
            torch.nn.functional.binary_cross_entropy_with_logits(found, labels), fast_weights
        )
        for weight, gradient in zip(weights, gradients, strict=True):
            weight.grad = gradient.float()
        torch.nn.utils.clip_grad_norm_(weights, 1)
        optimiser.step()
        schedule.step()
        for weight, fast_weight in zip(weights, fast_weights, strict=True):
            fast_weight.data.copy_(weight.data)


def _of_like_lengths(lengths: Sequence[int]) -> list[list[int]]:
    """Batches of places that need little padding, in random order."""
    rng = np.random.default_rng(0)
    ordered = np.argsort(lengths + rng.random(len(lengths))).tolist()
    steps = [ordered[part] for part in batches(len(ordered), _BATCH)]
    return [steps[number] for number in rng.permutation(len(steps))]
