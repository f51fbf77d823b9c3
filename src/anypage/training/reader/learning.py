"""The training loop."""

from collections.abc import Iterator, Sequence
from itertools import count
from random import Random

import torch

from anypage.reading.tagger.adapter import WHOLE
from anypage.reading.tagger.pieces import Splitter
from anypage.training.reader.examples import Example
from anypage.training.reader.network import Network
from anypage.training.reader.targets import Sample, loss, samples
from anypage.training.reader.varying import Varier

#: Texts of about one length are taken together, up to this many tokens, so little is padding.
_BATCH_TOKENS = 480
#: Batches in one step, which therefore sees texts of different lengths.
_BATCHES_A_STEP = 2
_WARM_UP_STEPS = 50
#: The heads that judge a whole text learn this much faster, because few steps see any one class.
_WHOLE_PACE = 3


def plan(
    examples: Sequence[Example], network: Network, splitter: Splitter, epochs: float, seed: int
) -> list[list[list[Sample]]]:
    """Every step of a run, as its batches. The same arguments give the same plan."""
    random = Random(seed)
    varier = Varier(examples, random)
    batches: list[list[Sample]] = []
    for epoch in count():
        chosen = random.sample(examples, max(round(len(examples) * min(epochs - epoch, 1)), 0))
        if not chosen:
            break
        varied = [s for e in chosen for s in samples(varier.vary(e), splitter, network.stamp.heads)]
        grouped = list(_by_length(varied))
        batches += random.sample(grouped, len(grouped))
    return [batches[at : at + _BATCHES_A_STEP] for at in range(0, len(batches), _BATCHES_A_STEP)]


def learn(
    network: Network, steps: list[list[list[Sample]]], learning_rate: float, first: int = 0
) -> Iterator[float]:
    """Take the steps from `first` on, yielding the loss for each token after each one.

    The rate rises quickly and then falls in a line to nothing.
    """
    texts = [sample.tokens[:, 0] for batches in steps[:3] for batch in batches for sample in batch]
    network.standardise(texts)
    weights = list(network.learnt.values())
    eager = {f"head.{name}" for name in WHOLE}
    groups = [
        {"params": [weight], "pace": _WHOLE_PACE if name in eager else 1}
        for name, weight in network.learnt.items()
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    warm_up = min(_WARM_UP_STEPS, len(steps) // 10 + 1)
    for number, batches in enumerate(steps[first:], first):
        share = min((number - first + 1) / warm_up, 1) * (1 - number / len(steps))
        for group in optimiser.param_groups:
            group["lr"] = learning_rate * share * group["pace"]
        tokens, total = sum(len(sample.tokens) for batch in batches for sample in batch), 0.0
        for batch in batches:
            part = loss(network, batch) / tokens
            part.backward()
            total += part.item()
        torch.nn.utils.clip_grad_norm_(weights, 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        yield total


def _by_length(varied: list[Sample]) -> Iterator[list[Sample]]:
    batch: list[Sample] = []
    for sample in sorted(varied, key=lambda sample: len(sample.tokens)):
        if batch and (len(batch) + 0.5) * len(sample.tokens) > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(sample)
    yield batch
