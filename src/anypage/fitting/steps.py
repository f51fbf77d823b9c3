"""Work that needs measurements, written as generators so that many jobs share each batch."""

from collections.abc import Generator, Sequence
from typing import NamedTuple, TypeVar

from anypage.browser import measure
from anypage.core.document import Page
from anypage.core.layout import Layout

T = TypeVar("T")


class Measure(NamedTuple):
    """What a job yields: pages that it needs the layouts of, with these computed styles."""

    pages: list[Page]
    styles: tuple[str, ...]


Steps = Generator[Measure, list[Layout], T]


def run(jobs: Sequence[Steps[T]]) -> list[T]:
    """Drive jobs to their results, measuring what they ask for in common batches."""
    results: dict[int, T] = {}
    waiting: dict[int, Measure] = {}

    def advance(number: int, layouts: list[Layout] | None) -> None:
        try:
            job = jobs[number]
            waiting[number] = next(job) if layouts is None else job.send(layouts)
        except StopIteration as stop:
            results[number] = stop.value

    for number in range(len(jobs)):
        advance(number, None)
    while waiting:
        styles = next(iter(waiting.values())).styles
        batch = {n: waiting.pop(n).pages for n in list(waiting) if waiting[n].styles == styles}
        layouts = iter(measure([d for asked in batch.values() for d in asked], styles=styles))
        for number, asked in batch.items():
            advance(number, [next(layouts) for _ in asked])
    return [results[number] for number in range(len(jobs))]
