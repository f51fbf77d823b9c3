"""A run's settings, and the attempts and stages that follow from them."""

import hashlib
import random
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

import msgspec
from msgspec import Struct

from anypage.dataset.folder import Folder
from anypage.models import ModelSettings
from anypage.synthesis import coding, illustrating, metadata, rendering
from anypage.synthesis.attempts import Attempt, PageSource, Stage, derive_seed
from anypage.synthesis.cleaning import Cleaning
from anypage.synthesis.journal import identity
from anypage.synthesis.metadata import Seed

# Pages that are measured in one call to the browser.
_BATCH = 8


class Plan(Struct, frozen=True, kw_only=True):
    """Everything that `synth` was asked for. `synth` documents each field."""

    count: int
    seed: int
    variations: int
    seeds: Sequence[Seed]
    model: ModelSettings | None
    annotator: ModelSettings | None
    source: PageSource | None
    image_source: str
    image_gpus: float
    cleaning: Cleaning
    repair: bool
    renders: bool

    @property
    def is_free(self) -> bool:
        """Whether a spare attempt costs only time on a core."""
        return not (self.model or self.annotator or illustrating.uses_model(self.image_source))

    def settings(self) -> dict[str, object]:
        """What decides the rows. It is published with them, so it has no server's address."""
        code: object = identity(self.model) if self.model else "composer"
        return {
            "count": self.count,
            "seed": self.seed,
            "variations": self.variations,
            "metadata": _digest(self.seeds) if self.seeds else "catalog",
            "annotator": self.annotator and identity(self.annotator),
            "code": getattr(self.source, "__qualname__", "function") if self.source else code,
            "images": illustrating.source_name(self.image_source),
            "cleaning": self.cleaning,
            "repair": self.repair,
            "renders": self.renders,
        }

    def batches(self, numbers: range) -> Iterator[list[Attempt]]:
        """These attempts in batches. The variations of a page stay together."""
        size = self.variations * (max(1, _BATCH // self.variations) if self.is_free else 1)
        for _, batch in groupby(numbers, key=lambda number: number // size):
            yield list(map(self._attempt, batch))

    def stages(self, folder: Folder) -> list[Stage]:
        """The paper's stages, from metadata to the cleaned render."""
        return [
            *self._drafting(folder),
            Stage(partial(rendering.screen, cleaning=self.cleaning, repair=self.repair)),
            *illustrating.stages(self.image_source, self.image_gpus),
            Stage(partial(rendering.render, cleaning=self.cleaning, renders=self.renders)),
        ]

    def _drafting(self, folder: Folder) -> Iterator[Stage]:
        if self.source:
            yield Stage(partial(coding.code_by_function, source=self.source))
            return
        from anypage.synthesis import designing  # a page source has no use for the designs

        if self.annotator:
            annotate = partial(metadata.annotate, model=self.annotator, folder=folder)
            yield Stage(annotate, _limit(self.annotator))
        if self.seeds:
            yield Stage(metadata.complete_metadata)
        if self.model:
            if not self.seeds:
                yield Stage(partial(designing.sample_metadata, seed=self.seed))
            code = partial(coding.code_by_model, model=self.model, folder=folder)
            yield Stage(code, _limit(self.model))
        else:
            yield Stage(partial(designing.code_by_designs, seed=self.seed))

    def _attempt(self, number: int) -> Attempt:
        page, variation = divmod(number, self.variations)
        seed = Seed()
        if self.seeds:
            # Once the user's metadata is used up, its pages get further variations.
            lap, page = divmod(page, len(self.seeds))
            variation, seed = variation + lap * self.variations, self.seeds[page]
        page_seed = derive_seed(self.seed, page)
        return Attempt(number, page, variation, page_seed, seed.metadata, seed.origin)


def shuffled(seeds: Sequence[Seed], seed: int) -> list[Seed]:
    """The user's pages in a seeded order, so that a short run or a split is a fair sample."""
    return random.Random(seed).sample(seeds, len(seeds))


def _limit(model: ModelSettings) -> int:
    return 1 if model.is_local else model.concurrency


def _digest(seeds: Sequence[Seed]) -> str:
    digest = hashlib.sha256()
    for seed in seeds:
        digest.update(msgspec.json.encode(seed.metadata))
        if seed.origin:
            path = Path(seed.origin[0])
            digest.update(f"{path.name} {path.stat().st_size} {seed.origin[1]}".encode())
    return f"{len(seeds)} pages, digest {digest.hexdigest()[:12]}"
