"""One pass of the cross-encoder over its examples."""

import copy
from collections.abc import Sequence

import numpy as np
import torch

from reader.automation.matching.same_story.arrays import batches
from tools.story_model.fine_tuning.examples import Example
from tools.story_model.fine_tuning.network import CrossEncoder
from tools.story_model.networks import warm_up_then_decay

_BATCH, _LEARNING_RATE, _WARM_UP_STEPS = 40, 1.1e-4, 50
_SHARE_KNOWN = 0.5  # of the score, which is added to the model's log-odds so that it learns the rest


def fine_tune(examples: Sequence[Example]) -> CrossEncoder:
    """A copy in bfloat16, which is three times as fast, works out the gradients for the model's exact weights."""
    torch.manual_seed(0)
    model = CrossEncoder()
    model.train()
    fast = copy.deepcopy(model).to(torch.bfloat16)
    weights, fast_weights = ([each for each in one.parameters() if each.requires_grad] for one in (model, fast))
    steps = _of_like_lengths(examples)
    optimiser = torch.optim.AdamW(weights, _LEARNING_RATE, betas=(0.9, 0.98), fused=True)
    schedule = warm_up_then_decay(optimiser, _WARM_UP_STEPS, len(steps))
    for some in steps:
        inputs = torch.nn.utils.rnn.pad_sequence([torch.from_numpy(each.inputs.T) for each in some], batch_first=True)
        scores, labels = torch.tensor([(each.score, each.label) for each in some]).T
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
    return model


def _of_like_lengths(examples: Sequence[Example]) -> list[list[Example]]:
    """Batches that need little padding, in random order."""
    rng = np.random.default_rng(0)
    ordered = sorted(examples, key=lambda example: example.inputs.shape[1] + rng.random())
    steps = [ordered[part] for part in batches(len(ordered), _BATCH)]
    return [steps[number] for number in rng.permutation(len(steps))]
