"""Writes the cross-encoder as the program loads it: in whole numbers, which are faster and smaller."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from torch import Tensor, nn
from transformers import AutoTokenizer

from reader.automation.matching.same_story.cross_encoder import INPUTS, runtime
from tools.story_model.fine_tuning.network import PRETRAINED, CrossEncoder

_LEVELS = 7  # on each side of 0, for the vectors of pieces; so few compress to less than half


class _CoarseEmbedding(nn.Module):  # type: ignore[misc,unused-ignore]
    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        self.scales = vectors.abs().amax(1, keepdim=True) / _LEVELS
        self.levels = (vectors / self.scales).round().to(torch.int8)

    def forward(self, pieces: Tensor) -> Tensor:
        return self.levels[pieces].float() * self.scales[pieces]


class _QuickNorm(nn.Module):  # type: ignore[misc,unused-ignore]
    """A LayerNorm in plain steps, which the runtime works out faster than its own."""

    def __init__(self, norm: nn.LayerNorm) -> None:
        super().__init__()
        self.weight, self.bias, self.eps = norm.weight, norm.bias, norm.eps

    def forward(self, states: Tensor) -> Tensor:
        centred = states - states.mean(-1, keepdim=True)
        return centred * ((centred * centred).mean(-1, keepdim=True) + self.eps).rsqrt() * self.weight + self.bias


def export(model: CrossEncoder, folder: Path) -> None:
    runtime()
    from onnxruntime.quantization import quantize_dynamic

    model.pieces = _CoarseEmbedding(model.pieces.weight.detach())
    for name, part in list(model.named_modules()):
        if isinstance(part, nn.LayerNorm):
            model.set_submodule(name, _QuickNorm(part))
    sample, axes = torch.ones((2, 1, 9), dtype=torch.int64), {name: {1: "length"} for name in INPUTS}
    with TemporaryDirectory() as scratch:
        exact, quantised = Path(scratch, "exact.onnx"), Path(scratch, "cross_encoder.onnx")
        torch.onnx.export(model.eval(), tuple(sample), exact, input_names=list(INPUTS), dynamic_axes=axes, dynamo=False)
        # With the full 8 bits, sums overflow on x86 processors that lack VNNI.
        # Weights in a file of their own are mapped into memory, and not copied.
        quantize_dynamic(exact, quantised, per_channel=True, reduce_range=True, use_external_data_format=True)
        for file in Path(scratch).glob(f"{quantised.name}*"):
            shutil.copyfile(file, folder / file.name)
    pieces = AutoTokenizer.from_pretrained(PRETRAINED).get_vocab()
    (folder / "word_pieces.txt").write_text("\n".join(sorted(pieces, key=pieces.get)) + "\n", encoding="utf-8")
