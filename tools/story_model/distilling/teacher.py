"""A pretrained cross-encoder, fine-tuned to tell what the first two steps overlook. It is too slow to ship."""

import random
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from reader.automation.matching.pairs import Ints
from reader.automation.matching.same_story.arrays import Floats, batches
from reader.model.features import Content

PRETRAINED = "cross-encoder/ms-marco-MiniLM-L6-v2"
_TITLE_TOKENS, _TEXT_TOKENS, _TEXT_CHARACTERS = 26, 18, 200
_FROZEN_LAYERS = 2
_BATCH, _LEARNING_RATE, _WARM_UP_STEPS = 24, 8e-5, 30
_INPUTS = ["input_ids", "attention_mask", "token_type_ids"]


class Example(NamedTuple):
    contents: tuple[Content, Content]
    known: float  # log-odds that are added to the teacher's, so that it learns only the rest
    is_same: bool


def fine_tune(examples: Sequence[Example]) -> Any:
    """One pass over the examples, which takes about a minute for each thousand on two cores."""
    torch.manual_seed(0)
    model = AutoModelForSequenceClassification.from_pretrained(
        PRETRAINED, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
    )
    for part in (model.bert.embeddings, model.bert.encoder.layer[:_FROZEN_LAYERS]):
        part.requires_grad_(False)
    torch.nn.init.normal_(model.classifier.weight, std=0.02)
    torch.nn.init.zeros_(model.classifier.bias)
    steps = list(_batches([example.contents for example in examples]))
    random.Random(0).shuffle(steps)
    optimiser = torch.optim.AdamW(
        [each for each in model.parameters() if each.requires_grad], _LEARNING_RATE, fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: min((n + 1) / _WARM_UP_STEPS, 1 - n / len(steps)))
    model.train()
    for places, inputs in steps:
        known, is_same = torch.tensor([examples[place][1:] for place in places], dtype=torch.float32).T
        scores = model(*map(torch.from_numpy, inputs)).logits[:, 0] + known
        optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(scores, is_same).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        schedule.step()
    return model.eval()


def opinions(model: Any, contents: Sequence[tuple[Content, Content]]) -> Floats:
    """The log-odds that the teacher adds to each pair. With 8-bit weights it is several times as fast."""
    found = np.empty(len(contents))
    with TemporaryDirectory() as folder:
        exact, quantised = Path(folder, "exact.onnx"), Path(folder, "quantised.onnx")
        sample = tuple(map(torch.from_numpy, next(_batches(contents[:_BATCH]))[1]))
        axes = {name: {0: "pairs", 1: "tokens"} for name in _INPUTS}
        torch.onnx.export(model, sample, exact, input_names=_INPUTS, dynamic_axes=axes, dynamo=False)
        quantize_dynamic(exact, quantised, per_channel=True)
        session = onnxruntime.InferenceSession(quantised)
        for places, inputs in _batches(contents):
            found[places] = session.run(None, dict(zip(_INPUTS, inputs, strict=True)))[0][:, 0]
    return found


def word_vectors(model: Any, words: Sequence[str]) -> Floats:
    """The mean of each word's pieces, as the teacher embeds them."""
    table = model.bert.embeddings.word_embeddings.weight.numpy(force=True)
    return np.array([table[_pieces(word)].mean(axis=0) for word in words])


def _batches(contents: Sequence[tuple[Content, Content]]) -> Iterator[tuple[Ints, list[Ints]]]:
    """The places of pairs that are about equally long, and the model's inputs for them."""
    tokenizer = _tokenizer()
    firsts = [[tokenizer.cls_token_id, *_tokens(earlier), tokenizer.sep_token_id] for earlier, _ in contents]
    whole = [[*first, *_tokens(pair[1]), tokenizer.sep_token_id] for first, pair in zip(firsts, contents, strict=True)]
    order = np.argsort(np.array(list(map(len, whole))) + 4 * np.random.default_rng(0).random(len(whole)))
    for part in batches(len(order), _BATCH):
        places = order[part]
        ids, is_later = np.zeros((2, len(places), max(len(whole[place]) for place in places)), np.int64)
        for line, place in enumerate(places):
            ids[line, : len(whole[place])], is_later[line, len(firsts[place]) :] = whole[place], 1
        yield places, [ids, (ids > 0).astype(np.int64), is_later]


@cache
def _tokens(content: Content) -> list[int]:
    text = _pieces(content.text[:_TEXT_CHARACTERS])[:_TEXT_TOKENS]
    return [*_pieces(content.title)[:_TITLE_TOKENS], *_pieces("|"), *text]


def _pieces(text: str) -> list[int]:
    return list(_tokenizer().backend_tokenizer.encode(text, add_special_tokens=False).ids)


@cache
def _tokenizer() -> Any:
    return AutoTokenizer.from_pretrained(PRETRAINED)
