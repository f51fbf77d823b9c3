"""The encoder with its adapter, in torch. Only the adapter learns."""

import json
from pathlib import Path

import msgspec
import torch
from safetensors.torch import load_file, save
from torch import Tensor
from torch.nn import functional

from anypage.core.files import write_atomically
from anypage.reading.tagger.adapter import (
    FORMAT_VERSION,
    MATRICES,
    Heads,
    Stamp,
    check_fit,
    read_stamp,
)
from anypage.reading.tagger.encoder import CONFIG, WEIGHTS
from anypage.reading.tagger.pieces import PADDING

RANK = 32
#: The share of layers, from the bottom, that stay as they are. They hold what languages share.
FROZEN_SHARE = 0.25
DROPOUT = 0.1
#: Dropout takes its masks from one stock of this size: drawing them afresh is slow on a CPU.
_NOISE = 1 << 23
_TABLES = "word", "position", "token_type"


class Network:
    """Gives each head's outputs for each token."""

    def __init__(self, encoder: Path, heads: Heads) -> None:
        self._config = json.loads((encoder / CONFIG).read_text("utf-8"))
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        # bfloat16 is several times faster where the hardware has it, and far slower elsewhere.
        fast = torch.cuda.is_available() or torch.cpu._is_avx512_bf16_supported()
        self._type = torch.bfloat16 if fast else torch.float32
        self._given = {
            name.removeprefix("roberta."): tensor
            for name, tensor in load_file(encoder / WEIGHTS).items()
        }
        self._layers = range(self._config["num_hidden_layers"])
        self.stamp = Stamp(FORMAT_VERSION, int(len(self._layers) * FROZEN_SHARE), heads)
        width = self._config["hidden_size"]
        self.mask_id: int = self._config["vocab_size"] - 1
        self._frozen: dict[str, tuple[Tensor, Tensor]] = {}
        learnt = {"capitals": torch.zeros(width)}
        for layer in self._layers:
            for name, sources in MATRICES.items():
                key = f"{layer}.{name}"
                self._frozen[key] = self._stack(layer, sources)
                if layer >= self.stamp.frozen_layers:
                    rows, columns = self._frozen[key][0].shape
                    learnt[f"{key}.down"] = torch.randn(RANK, columns) / (3 * columns) ** 0.5
                    learnt[f"{key}.up"] = torch.zeros(rows, RANK)
            for name in ("attention.output.LayerNorm", "output.LayerNorm"):
                self._frozen[f"{layer}.{name}"] = self._stack(layer, (name,))
        for name, names in heads.items():
            # The last column is the bias.
            learnt[f"head.{name}"] = torch.randn(len(names), width + 1) * 0.005
        self.learnt = {k: v.to(self.device).requires_grad_() for k, v in learnt.items()}
        self._centre = torch.zeros(width, device=self.device)
        self._spread = torch.ones(width, device=self.device)
        noise = (torch.rand(_NOISE) >= DROPOUT) / (1 - DROPOUT)
        self._noise = noise.to(self.device, self._type)

    def __call__(self, ids: Tensor, capitals: Tensor) -> dict[str, Tensor]:
        """Dropout applies while gradients are being recorded."""
        state = (self._encode(ids, capitals) - self._centre) / self._spread
        heads = {name: self.learnt[f"head.{name}"] for name in self.stamp.heads}
        return {k: functional.linear(state, v[:, :-1], v[:, -1]) for k, v in heads.items()}

    def standardise(self, texts: list[Tensor]) -> None:
        """Give the heads features of one scale, as measured on these ids. No output changes.

        A few of the encoder's features are many times larger than the rest, which slows learning.
        """
        with torch.no_grad():
            states = torch.cat([self._encode(ids[None], ids[None] < 0)[0] for ids in texts])
            heads = self._plain_heads()
        self._centre, self._spread = states.mean(0), states.std(0) + 1e-3
        for name, head in heads.items():
            bias = head[:, -1] + head[:, :-1] @ self._centre
            self.learnt[name].data.copy_(torch.column_stack([head[:, :-1] * self._spread, bias]))

    def _plain_heads(self) -> dict[str, Tensor]:
        """The heads as they apply to the encoder's own features."""
        heads = {}
        for name in (f"head.{name}" for name in self.stamp.heads):
            weight, bias = self.learnt[name][:, :-1] / self._spread, self.learnt[name][:, -1]
            heads[name] = torch.column_stack([weight, bias - weight @ self._centre])
        return heads

    def _encode(self, ids: Tensor, capitals: Tensor) -> Tensor:
        texts, tokens = ids.shape
        padding = torch.where(ids == PADDING, -1e4, 0.0).to(self.device, self._type)
        state = self._embed(ids).to(self.device, self._type).flatten(0, 1)
        count = self._config["num_attention_heads"]
        for layer in self._layers:
            if layer == self.stamp.frozen_layers:
                marks = capitals.to(self.device).reshape(-1, 1) * self.learnt["capitals"]
                state = state + marks.to(self._type)
            stacked = self._linear(state, f"{layer}.attend").view(texts, tokens, 3, count, -1)
            query, key, value = stacked.permute(2, 0, 3, 1, 4).contiguous()
            scores = query @ key.mT * query.shape[-1] ** -0.5 + padding[:, None, None, :]
            mixed = (scores.softmax(-1) @ value).transpose(1, 2).reshape(state.shape)
            change = self._linear(mixed, f"{layer}.gather")
            state = self._add(state, change, f"{layer}.attention.output.LayerNorm")
            wide = functional.gelu(self._linear(state, f"{layer}.widen"))
            change = self._linear(wide, f"{layer}.narrow")
            state = self._add(state, change, f"{layer}.output.LayerNorm")
        return state.float().view(texts, tokens, -1)

    def save(self, path: Path) -> None:
        """Write the adapter, in half precision."""
        plain = self.learnt | self._plain_heads()
        tensors = {name: tensor.detach().cpu().half() for name, tensor in plain.items()}
        write_atomically(path, save(tensors, {"anypage": msgspec.json.encode(self.stamp).decode()}))

    def restore(self, path: Path) -> None:
        """Take an adapter's weights. A head's rows are matched by name; new ones start afresh."""
        check_fit(path, self._config["hidden_size"])
        earlier = read_stamp(path).heads
        for name, tensor in load_file(path, device=str(self.device)).items():
            ours, head = self.learnt[name].data, name.removeprefix("head.")
            if head not in earlier:
                ours.copy_(tensor)
                continue
            for row, label in enumerate(self.stamp.heads[head]):
                if label in earlier[head]:
                    ours[row] = tensor[earlier[head].index(label)]

    def _stack(self, layer: int, names: tuple[str, ...]) -> tuple[Tensor, Tensor]:
        weight, bias = (
            torch.cat([self._given[f"encoder.layer.{layer}.{name}.{part}"] for name in names])
            for part in ("weight", "bias")
        )
        return weight.to(self.device, self._type), bias.to(self.device, self._type)

    def _embed(self, ids: Tensor) -> Tensor:
        table = {k: self._given[f"embeddings.{k}_embeddings.weight"] for k in _TABLES}
        positions = table["position"][PADDING + 1 :][: ids.shape[1]]
        summed = table["word"][ids] + positions + table["token_type"][0]
        weight, bias = (self._given[f"embeddings.LayerNorm.{k}"] for k in ("weight", "bias"))
        return self._normalise(summed, weight, bias)

    def _linear(self, state: Tensor, name: str) -> Tensor:
        result = functional.linear(state, *self._frozen[name])
        if f"{name}.up" not in self.learnt:
            return result
        down, up = (self.learnt[f"{name}.{part}"].to(self._type) for part in ("down", "up"))
        return result.addmm_(state @ down.T, up.T)

    def _add(self, state: Tensor, change: Tensor, norm: str) -> Tensor:
        if change.requires_grad:
            start = int(torch.randint(_NOISE - change.numel(), ()))
            change = change * self._noise[start : start + change.numel()].view_as(change)
        return self._normalise(state + change, *self._frozen[norm])

    def _normalise(self, state: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        epsilon = self._config["layer_norm_eps"]
        return functional.layer_norm(state, weight.shape, weight, bias, epsilon)
