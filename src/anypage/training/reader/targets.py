"""What the network should say of each token of an example, and the loss for what it does say."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from anypage.core.content import Mood, Subject
from anypage.reading.tagger.adapter import LONGEST_TITLE, PAIRING, WHOLE, Heads, title_scores
from anypage.reading.tagger.labels import OBEYED, PRINTED
from anypage.reading.tagger.pieces import END, PADDING, START, Piece, Splitter, windows
from anypage.training.reader.examples import Example
from anypage.training.reader.network import Network

#: What a choice made once for a text counts for, in tokens. Our own choice.
_WORTH = {"title": 12.0, "category": 5.0, "lang": 1.0, "mood": 2.0, "subject": 3.0}
#: What an edge counts for beside a token's role: few tokens have one, and each decides a span.
_EDGE_WORTH = 1.5
#: The share of tokens hidden from the network, which must then judge by their neighbours.
_HIDDEN_SHARE = 0.05
#: torch's mark for a target that is not known.
_UNKNOWN = -100


class Sample(NamedTuple):
    """One window of an example. Each row of `tokens` is an id, capitals, a role and three edges."""

    tokens: Tensor
    title: tuple[int, int] | None  # its first and last token, not counting the start token
    whole: dict[str, int]


def heads_for(examples: Sequence[Example], earlier: Heads) -> Heads:
    """The heads that can learn these examples' labels, and keep those of an earlier reader."""

    def classes(name: str) -> list[str]:
        named = {getattr(example.tagging, name) for example in examples}
        return sorted(named.union(earlier.get(name, ())[1:]))

    pairing = [f"{side}{n}" for side in ("first", "last") for n in range(PAIRING)]
    return {
        "role": ("", *PRINTED, *OBEYED),
        "edge": ("first", "last", "joined"),
        "title": ("none", "inside", "first", "last", *pairing),
        "category": ("weight", *classes("category")),
        "lang": ("weight", *classes("lang")),
        "mood": ("weight", *get_args(Mood)),
        "subject": ("weight", *get_args(Subject)),
    }


def samples(example: Example, splitter: Splitter, heads: Heads) -> Iterator[Sample]:
    """The example's windows, with their targets."""
    pieces, spans = splitter.split(example.text), example.tagging.spans
    owners = [None, *_owners(example, pieces), None]
    rows = []
    for piece, before, owner, after in zip(pieces, owners, owners[1:], owners[2:], strict=False):
        role, edges = "", [_UNKNOWN] * 3
        if owner is not None:
            role, is_first = spans[owner].role, owner != before
            edges = [is_first, owner != after, spans[owner].joined if role in PRINTED else _UNKNOWN]
        rows.append([piece.id, piece.capitals, heads["role"].index(role), *edges])
    known = WHOLE if example.has_occasion else ("category", "lang")
    whole = {name: heads[name].index(getattr(example.tagging, name), 1) - 1 for name in known}
    for window in windows(len(rows)):
        title = [at for at, row in enumerate(rows[window]) if heads["role"][row[2]] == "title"]
        blank = [0, *[_UNKNOWN] * 4]
        yield Sample(
            torch.tensor([[START, *blank], *rows[window], [END, *blank]]),
            (title[0], title[-1]) if 0 < len(title) <= LONGEST_TITLE else None,
            {} if window.start else whole,
        )


def loss(network: Network, batch: Sequence[Sample]) -> Tensor:
    """The summed loss of a batch."""
    table = pad_sequence([s.tokens for s in batch], batch_first=True, padding_value=_UNKNOWN)
    is_padding, is_text = table[..., 0] == _UNKNOWN, table[..., 2] != _UNKNOWN
    ids = table[..., 0].masked_fill(is_padding, PADDING)
    ids = ids.masked_fill((ids > END) & (torch.rand(ids.shape) < _HIDDEN_SHARE), network.mask_id)
    outputs = {k: v.cpu() for k, v in network(ids, table[..., 1] == 1).items()}

    total = _choice(outputs["role"].flatten(0, 1), table[..., 2].flatten())
    edges = table[..., 3:]
    each = functional.binary_cross_entropy_with_logits(
        outputs["edge"], edges.clamp(min=0).float(), reduction="none"
    )
    worth = torch.tensor([_EDGE_WORTH, _EDGE_WORTH, 0.4])  # a join is asked of all a span's tokens
    total += (each * worth * (edges != _UNKNOWN)).sum()
    total += _WORTH["title"] * _title_loss(outputs["title"], is_text[:, 1:], batch)
    for name in WHOLE:
        weights = outputs[name][..., :1].masked_fill(is_padding[..., None], -1e4).softmax(1)
        wanted = torch.tensor([sample.whole.get(name, _UNKNOWN) for sample in batch])
        total += _WORTH[name] * _choice((weights * outputs[name][..., 1:]).sum(1), wanted)
    return total


def _title_loss(outputs: Tensor, is_text: Tensor, batch: Sequence[Sample]) -> Tensor:
    """One choice among every stretch of tokens, and none."""
    count = is_text.shape[1]
    short = torch.ones(count, count, dtype=torch.bool).triu().tril(LONGEST_TITLE - 1)
    scores = title_scores(outputs).masked_fill(~(short & is_text[:, None, :]), -1e4)
    wanted = [1 + s.title[0] * count + s.title[1] if s.title else 0 for s in batch]
    return _choice(functional.pad(scores.flatten(1), (1, 0)), torch.tensor(wanted))


def _choice(scores: Tensor, wanted: Tensor) -> Tensor:
    return functional.cross_entropy(scores, wanted, reduction="sum")


def _owners(example: Example, pieces: list[Piece]) -> Iterator[int | None]:
    """The index of the span that each piece lies in. One that straddles goes with its letters."""
    owner: list[int | None] = [None] * (len(example.text) + 1)
    for index, span in enumerate(example.tagging.spans):
        owner[span.start : span.end] = [index] * (span.end - span.start)
    for piece in pieces:
        letters = (at for at in range(piece.start, piece.end) if example.text[at].isalnum())
        yield owner[next(letters, piece.start)]
