"""The cross-encoder as PyTorch trains it: the pretrained layers, rearranged to run faster."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModel

PRETRAINED = "cross-encoder/ms-marco-MiniLM-L6-v2"
_GELU_SCALE = 1.8  # hardswish(1.8 x) / 1.8 is close to GELU, and much quicker


class _Layer(nn.Module):  # type: ignore[misc,unused-ignore]
    def __init__(self, pretrained: Any) -> None:
        super().__init__()
        attention, mixing = pretrained.attention.self, pretrained.attention.output
        self.heads = attention.num_attention_heads
        self.query, self.key, self.value, self.mix = attention.query, attention.key, attention.value, mixing.dense
        self.widen, self.narrow = pretrained.intermediate.dense, pretrained.output.dense
        self.first_norm, self.second_norm = mixing.LayerNorm, pretrained.output.LayerNorm
        self.widen.weight.data *= _GELU_SCALE
        self.widen.bias.data *= _GELU_SCALE
        self.narrow.weight.data /= _GELU_SCALE

    def forward(self, asking: Tensor, pieces: Tensor, mask: Tensor | None) -> Tensor:
        """The new states of the `asking` pieces, which attend to all."""
        queries, keys, values = map(self._by_head, (self.query(asking), self.key(pieces), self.value(pieces)))
        likeness = (queries * (self.query.out_features / self.heads) ** -0.5) @ keys.transpose(2, 3)
        attended = (likeness if mask is None else likeness + mask).softmax(-1) @ values
        states = self.first_norm(asking + self.mix(attended.transpose(1, 2).flatten(2)))
        return self.second_norm(states + self.narrow(nn.functional.hardswish(self.widen(states))))

    def _by_head(self, states: Tensor) -> Tensor:
        return states.reshape(states.shape[0], -1, self.heads, self.query.out_features // self.heads).transpose(1, 2)


class CrossEncoder(nn.Module):  # type: ignore[misc,unused-ignore]
    """Gives log-odds for each row of pieces. While it is trained, rows may be padded with piece 0."""

    def __init__(self) -> None:
        super().__init__()
        pretrained = AutoModel.from_pretrained(PRETRAINED)
        embeddings = pretrained.embeddings
        self.pieces, self.places = embeddings.word_embeddings, embeddings.position_embeddings
        self.sides, self.norm = embeddings.token_type_embeddings, embeddings.LayerNorm
        self.layers = nn.ModuleList(map(_Layer, pretrained.encoder.layer))
        self.pool, self.output = pretrained.pooler.dense, nn.Linear(pretrained.config.hidden_size, 1)
        nn.init.normal_(self.output.weight, std=0.02)
        nn.init.zeros_(self.output.bias)
        for frozen in (self.pieces, self.places, self.sides, self.norm, self.layers[0]):
            frozen.requires_grad_(False)

    def forward(self, pieces: Tensor, is_later: Tensor) -> Tensor:
        states = self.norm(self.pieces(pieces) + self.sides(is_later) + self.places(torch.arange(pieces.shape[1])))
        mask = ((pieces == 0) * -1e4).to(states.dtype)[:, None, None] if self.training else None
        for layer in self.layers[:-1]:
            states = layer(states, states, mask)
        first = self.layers[-1](states[:, :1], states, mask)[:, 0]  # no other piece's last state is read
        return self.output(self.pool(first).tanh())[:, 0].float()
