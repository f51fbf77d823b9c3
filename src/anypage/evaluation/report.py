"""An evaluation as one HTML page that needs no other file."""

import base64
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from anypage.evaluation.metrics import metric
from anypage.evaluation.store import Record, Store
from anypage.evaluation.summary import Evaluation, worst_first
from anypage.evaluation.tables import ABSENT, LEGEND, heading, number, spread

# Pictures of more cases would make the page slow to open; cases.csv holds them all.
_SHOWN_CASES = 100
_NOT_IN_CAPTIONS = {"overflows", "sound", "paper_reward"}


def html_report(evaluation: Evaluation, store: Store, briefs: Mapping[str, str]) -> str:
    """The tables, then the systems side by side on the worst cases. `briefs` is by case."""
    selection = evaluation.selection
    cases = worst_first(evaluation.records)[:_SHOWN_CASES]
    judged = f", judged by {evaluation.judge}" if evaluation.judge else ""
    every = len(cases) == evaluation.cases
    return Template(_resource("templates/report.html")).substitute(
        title=f"Evaluation of {selection.task}",
        setting=escape(
            f"{evaluation.cases} cases from {Path(selection.source).name}, "
            f"seed {selection.seed}{judged}."
        ),
        css=_resource("templates/report.css"),
        metrics=_metrics_table(evaluation),
        legend=escape(LEGEND),
        faults=_faults_table(evaluation),
        cases_heading="Cases, worst first" if every else f"The {len(cases)} worst cases",
        cases="\n".join(_case(records, store, briefs[records[0].case]) for records in cases),
        paper=_paper_table(selection.task),
    )


def _resource(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _table(columns: Iterable[str], rows: Iterable[tuple[str, Iterable[str]]]) -> str:
    """Headings are text; cells are markup."""
    head = "".join(f"<th>{escape(column)}</th>" for column in ("", *columns))
    body = "\n".join(
        f"<tr><th>{escape(label)}</th>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
        for label, cells in rows
    )
    return f"<table><thead><tr>{head}</tr></thead><tbody>\n{body}\n</tbody></table>"


def _metrics_table(evaluation: Evaluation) -> str:
    def cells(name: str) -> Iterable[str]:
        intervals = [summary.metrics.get(name) for summary in evaluation.systems.values()]
        means = {number(name, interval.mean) for interval in intervals if interval}
        best = (min if metric(name).lower_is_better else max)(means, key=float)
        for interval in intervals:
            if interval is None:
                yield ABSENT
                continue
            mean = number(name, interval.mean)
            wins = metric(name).ranks and len(means) > 1 and mean == best
            shown = f'<span class="best">{mean}</span>' if wins else mean
            yield f"{shown}<small>{spread(name, interval, evaluation.cases)}</small>"

    return _table(evaluation.systems, ((heading(n), cells(n)) for n in evaluation.metric_names()))


def _faults_table(evaluation: Evaluation) -> str:
    summaries = evaluation.systems.values()
    codes = sorted({code for summary in summaries for code in summary.faults})
    if not codes:
        return '<p class="note">No fault was found.</p>'
    rows = (
        (
            code,
            [f"{s.faults.get(code, 0):.1%}" if "sound" in s.metrics else ABSENT for s in summaries],
        )
        for code in codes
    )
    note = '<p class="note">The share of cases with each error or warning.</p>'
    return _table(evaluation.systems, rows) + note


def _paper_table(task: str) -> str:
    systems = tomllib.loads(_resource("paper_results.toml"))[task]
    rows = (
        (
            metric(name).label,
            [number(name, s[name]) if name in s else ABSENT for s in systems.values()],
        )
        for name in systems["AnyDoc"]
    )
    return _table(systems, rows)


def _case(records: Sequence[Record], store: Store, brief: str) -> str:
    case = records[0].case
    figures = [
        f"<figure><b>Reference</b>{_image(store.reference_path(records[0].digest))}</figure>"
    ]
    figures += [_figure(record, store.thumbnail_path(record.system, case)) for record in records]
    asked = f'<p class="brief">{escape(brief)}</p>' if brief else ""
    row = f'<div class="row">{"".join(figures)}</div>'
    return f"<article><h3>{escape(case)}</h3>{asked}{row}</article>"


def _figure(record: Record, thumbnail: Path) -> str:
    if record.error:
        body = f'<p class="failed">Failed: {escape(record.error)}</p>'
    else:
        scores = "".join(
            f"<span>{escape(metric(name).label)} {number(name, value)}</span>"
            for name, value in record.scores.items()
            if name not in _NOT_IN_CAPTIONS
        )
        body = f'{_image(thumbnail)}<p>{scores}</p><p class="faults">{", ".join(record.faults)}</p>'
    return f"<figure><b>{escape(record.system)}</b>{body}</figure>"


def _image(path: Path) -> str:
    if not path.exists():
        return ""
    data = base64.b64encode(path.read_bytes()).decode()
    return f'<img alt="The page" src="data:image/jpeg;base64,{data}">'
