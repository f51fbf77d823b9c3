"""An evaluation as a Markdown table and as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence

from anypage.core.intervals import Interval
from anypage.evaluation.metrics import metric
from anypage.evaluation.summary import Evaluation

ABSENT = "–"
LEGEND = (
    "Means with 95% bootstrap intervals. ↓ lower is better. † our reading of something that the "
    f"paper leaves undefined. ‡ our own metric. {ABSENT} not computed. A failed generation takes "
    "a metric's worst value; n is given where some cases have no value."
)
_MARKS = {"paper": "", "reading": " †", "ours": " ‡"}


def heading(name: str) -> str:
    """A metric's label with the marks that the legend explains."""
    known = metric(name)
    return known.label + (" ↓" if known.lower_is_better else "") + _MARKS[known.origin]


def number(name: str, value: float) -> str:
    """A value with its metric's precision."""
    return f"{value:.{metric(name).digits}f}"


def spread(name: str, interval: Interval, cases: int) -> str:
    """An interval's bounds, and its count if some cases are not in it."""
    count = f", n={interval.count}" if interval.count < cases else ""
    return f"{number(name, interval.low)} to {number(name, interval.high)}{count}"


def markdown_table(evaluation: Evaluation) -> str:
    """A row for each metric and a column for each system, aligned for a terminal."""

    def cell(name: str, found: Interval | None) -> str:
        if found is None:
            return ABSENT
        return f"{number(name, found.mean)} ({spread(name, found, evaluation.cases)})"

    rows = [[f"{evaluation.selection.task}, {evaluation.cases} cases", *evaluation.systems]]
    rows += [
        [heading(name), *(cell(name, s.metrics.get(name)) for s in evaluation.systems.values())]
        for name in evaluation.metric_names()
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    lines = ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows]
    return "\n".join([*lines, "", LEGEND])


def summary_csv(evaluation: Evaluation) -> bytes:
    """A row for each system and metric, then one for each kind of fault that it has."""
    rows: list[Sequence[object]] = [("system", "metric", "mean", "low", "high", "count")]
    for system, summary in evaluation.systems.items():
        rows += [
            (system, name, i.mean, i.low, i.high, i.count) for name, i in summary.metrics.items()
        ]
        rows += [
            (system, f"fault:{code}", share, "", "", evaluation.cases)
            for code, share in summary.faults.items()
        ]
    return _csv(rows)


def cases_csv(evaluation: Evaluation) -> bytes:
    """A row for each case and system. A metric that was not computed is an empty cell."""
    names = [name for name in evaluation.metric_names() if name != "failed"]
    rows = [
        (r.case, r.system, *(r.scores.get(name, "") for name in names), " ".join(r.faults), r.error)
        for r in evaluation.records
    ]
    return _csv([("case", "system", *names, "faults", "error"), *rows])


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    def as_text(cell: object) -> object:
        # A spreadsheet would run a cell that starts like this as a formula.
        return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell

    buffer = io.StringIO()
    csv.writer(buffer).writerows([as_text(cell) for cell in row] for row in rows)
    return buffer.getvalue().encode()
