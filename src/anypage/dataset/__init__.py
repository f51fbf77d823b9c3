"""The DocHTML layout: its rows, its files, and the three tasks' examples."""

from anypage.dataset.flat import read_flat
from anypage.dataset.schema import Row
from anypage.dataset.store import Dataset
from anypage.dataset.tasks import Example, Representation, answer_for, examples, request_for

__all__ = [
    "Dataset",
    "Example",
    "Representation",
    "Row",
    "answer_for",
    "examples",
    "read_flat",
    "request_for",
]
