"""Means over cases, with their intervals."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from msgspec import Struct

from anypage.core.intervals import Interval, mean_interval
from anypage.evaluation.cases import Selection
from anypage.evaluation.metrics import METRICS, Scores, metric
from anypage.evaluation.store import Record

FORMAT_VERSION = 1  # of report.json
_JUDGE_TOP = 10


class Summary(Struct, frozen=True):
    """One system's metrics, and the share of cases in which it has each kind of fault."""

    metrics: dict[str, Interval]
    faults: dict[str, float]


class Evaluation(Struct, frozen=True, kw_only=True):
    """The outcome of `eval`, as report.json holds it."""

    format_version: int = FORMAT_VERSION
    selection: Selection
    cases: int
    judge: str | None
    systems: dict[str, Summary]
    records: list[Record]

    def metric_names(self) -> list[str]:
        """The metrics that some system has, in the order of the paper's tables."""
        names = {name for summary in self.systems.values() for name in summary.metrics}
        order = list(METRICS)
        return sorted(names, key=lambda name: order.index(name if name in METRICS else "clip"))


def summarise(records: Sequence[Record], seed: int) -> dict[str, Summary]:
    """Each system's summary. A failed generation takes the worst value of each metric."""
    by_system: dict[str, list[Record]] = {}
    for record in records:
        by_system.setdefault(record.system, []).append(record)
    return {system: _summary(own, seed) for system, own in by_system.items()}


def worst_first(records: Sequence[Record]) -> list[list[Record]]:
    """The records of each case, starting with the case on which some system did worst."""
    by_case: dict[str, list[Record]] = {}
    for record in records:
        by_case.setdefault(record.case, []).append(record)
    return sorted(by_case.values(), key=lambda own: sorted(_merit(record) for record in own))


def _summary(records: list[Record], seed: int) -> Summary:
    names = dict.fromkeys(name for record in records for name in record.scores)
    if all(record.error for record in records):
        names = dict.fromkeys(("height", "overflows", "sound", "paper_reward", "reward"))
    worst = {name: value for name in names if (value := metric(name).worst) is not None}
    rows: list[Scores] = [
        {**(worst if record.error else record.scores), "failed": float(bool(record.error))}
        for record in records
    ]
    metrics = {
        name: mean_interval([row[name] for row in rows if name in row], seed)
        for name in (*names, "failed")
    }
    faults = Counter(code for record in records for code in record.faults)
    return Summary(metrics, {code: count / len(records) for code, count in faults.most_common()})


def _merit(record: Record) -> float:
    """The mean of the scores for which higher is better, each scaled to end at 1."""
    shares = [
        value / _JUDGE_TOP if metric(name).worst else value
        for name, value in record.scores.items()
        if metric(name).ranks and not metric(name).lower_is_better
    ]
    return -1.0 if record.error else fmean(shares or [1.0])
