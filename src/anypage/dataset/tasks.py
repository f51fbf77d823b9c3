"""The three tasks' examples (paper, appendix B): a row as a request and the answer to learn."""

from collections.abc import Iterator
from typing import Literal

import msgspec
from msgspec import Struct

from anypage.browser import measure
from anypage.core.document import Asset
from anypage.core.errors import InputError
from anypage.core.requests import ComposeRequest, DerenderRequest, Look, MakeRequest, Request, Task
from anypage.dataset.flat import FLAT_STYLES, flatten, read_flat
from anypage.dataset.rows import permuted_names, placeholder_names
from anypage.dataset.schema import Row
from anypage.dataset.store import Dataset

Representation = Literal["html", "absolute", "flat"]


class Example(Struct, frozen=True):
    """What a model is asked, for `prompts.build_messages`, and what it should reply."""

    idx: str
    request: Request
    answer: str


class _ElementInput(Struct):
    texts: tuple[str, ...]


def examples(
    dataset: Dataset, split: str, task: Task, representation: Representation = "html"
) -> Iterator[Example]:
    """An example for each row of a split that has the representation."""
    for row in dataset.rows(split):
        if answer := answer_for(dataset, row, task, representation):
            yield Example(row.idx, request_for(dataset, row, task), answer)


def request_for(dataset: Dataset, row: Row, task: Task) -> Request:
    """A row as the request of a task. Only that task's pictures are read."""
    if task == "make":
        return MakeRequest(row.intention, look=Look(row.category, row.styles, row.canvas))
    if task == "derender":
        return DerenderRequest(dataset.render(row), f"{row.idx}.png", canvas=row.canvas)
    return ComposeRequest(
        texts_of(row), element_pictures(dataset, row), Look(canvas=row.canvas), ordered=False
    )


def element_pictures(dataset: Dataset, row: Row) -> dict[str, Asset]:
    """The element task's pictures in input order, named as its answer names them."""
    assets = dataset.assets(row)
    return {permuted: assets[name] for name, permuted in permuted_names(row).items()}


def answer_for(
    dataset: Dataset, row: Row, task: Task, representation: Representation = "html"
) -> str | None:
    """A task's target; None if the row cannot be put in that representation."""
    if representation == "html":
        return row.html_with_assets_permuted if task == "compose" else row.html
    if representation == "absolute":
        return row.html_abs_with_assets_permuted if task == "compose" else row.html_abs
    page = read_flat(row.flat) if row.flat else None
    if not row.provenance:  # the official release has no flat column
        document = dataset.page(row)
        page = flatten(document, measure([document], styles=FLAT_STYLES)[0])
    names = permuted_names(row) if task == "compose" else placeholder_names(row)
    return page.renamed(names).to_json() if page else None


def texts_of(row: Row) -> tuple[str, ...]:
    """A row's printed texts, shuffled as the element task gives them."""
    try:
        return msgspec.json.decode(row.element_input, type=_ElementInput).texts
    except msgspec.DecodeError as error:
        raise InputError(
            f"The element_input of row {row.idx} is not JSON with a list of texts ({error}); "
            "use another task with this dataset."
        ) from error
