"""Choosing rows of a dataset, and reading each as a prompt, an answer and a target."""

import random
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from anypage.core.errors import InputError
from anypage.core.requests import Task
from anypage.dataset import Dataset, Representation, answer_for, request_for
from anypage.models import Message
from anypage.models.settings import LOCAL_PREFIX
from anypage.models.stamp import read_stamp
from anypage.prompts import build_messages
from anypage.training.rollouts import Target
from anypage.training.runs import read_record
from anypage.training.settings import MAX_PIXELS

HARD_FILE = "hard.json"


class Key(Struct, frozen=True, array_like=True):
    """A row, by its position in its split, and a task."""

    position: int
    task: Task


class Case(Struct, frozen=True):
    """What a model is asked about one row, and what its page is held to."""

    idx: str
    messages: list[Message]
    target: Target


class HardCases(Struct, frozen=True):
    """What mining kept: each row's `idx` with its page's Height, the hardest first."""

    heights: dict[str, float]


class Split:
    """One split's rows as cases. Pictures are read only when a case is."""

    def __init__(self, dataset: Dataset, name: str = "train") -> None:
        self._dataset, self._rows = dataset, dataset.rows(name)
        self._row = lru_cache(1)(lambda key: self._rows[key.position])

    def choose(
        self, tasks: Sequence[Task], *, limit: int = 0, seed: int = 0, hard: str = ""
    ) -> list[Key]:
        """Each task on each row, or on those mined into the folder `hard`, `limit` rows at most.

        With one seed, a smaller subset lies within a larger one.
        """
        positions = list(self._mined(hard) if hard else range(len(self._rows)))
        if limit:
            random.Random(seed).shuffle(positions)
            positions = sorted(positions[:limit])
        return [Key(position, task) for position in positions for task in dict.fromkeys(tasks)]

    def case(self, key: Key) -> Case:
        """The prompt and target, in the form that a tuned model is asked in."""
        row = self._row(key)
        request = request_for(self._dataset, row, key.task)
        target = Target.of(request, row.canvas, row.html)
        return Case(row.idx, build_messages(request, "bare"), target)

    def answer(self, key: Key, representation: Representation = "html") -> str | None:
        """What the model should reply; None if the row lacks that representation."""
        return answer_for(self._dataset, self._row(key), key.task, representation)

    def _mined(self, folder: str) -> Iterator[int]:
        path = Path(folder) / HARD_FILE
        if not path.is_file():
            raise InputError(f"{folder} has no {HARD_FILE}; give a finished `train mine` folder.")
        wanted = set(read_record(path, HardCases).heights)
        for position, row in enumerate(self._rows):
            if row.idx in wanted:
                wanted.remove(row.idx)
                yield position
        if wanted:
            raise InputError(
                f"Row {min(wanted)} of {path} is not in {self._dataset.folder}; "
                "give the dataset that was mined."
            )


def picture_budget(model: str) -> int:
    """The area of a picture that a model's folder was trained with, or else the default."""
    stamp = read_stamp(Path(model.removeprefix(LOCAL_PREFIX)).expanduser())
    return (stamp.max_pixels if stamp else 0) or MAX_PIXELS


def held_out(dataset: Dataset) -> Split | None:
    """The validation split, if there is one."""
    return Split(dataset, "val") if "val" in dataset.splits else None
