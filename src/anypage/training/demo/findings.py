"""The demonstration's table, curves and before-and-after picture."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from anypage.browser import screenshots
from anypage.core.canvas import Canvas
from anypage.core.files import read_text, write_atomically
from anypage.core.intervals import Interval, mean_interval
from anypage.core.pictures import open_image
from anypage.dataset import Dataset
from anypage.dialect import parse
from anypage.evaluation.metrics import Scores, metric
from anypage.evaluation.store import Store
from anypage.evaluation.summary import Evaluation
from anypage.training.curves import draw_curves, read_curves
from anypage.training.runs import Summary

_METRICS = ("height", "overflows", "sound", "placed", "type_size", "failed")
_CURVES = ("reward", "height", "sound", "placed", "kl", "entropy")
_SHOWN = 4  # of each kind of case in the picture
_FRAME = Canvas(490, 680)  # holds the widest notice, so that all are drawn at one scale


def write_findings(folder: Path, evaluation: Evaluation, models: Mapping[str, Path]) -> Summary:
    """Write results.md, curves.png and pages.png. The first of `models` is the baseline."""
    baseline, *tuned = models
    scores: dict[str, dict[str, Scores]] = {name: {} for name in models}
    for record in evaluation.records:
        scores[record.system][record.case] = record.scores
    table = _table(evaluation, scores, baseline)
    write_atomically(folder / "results.md", f"{table}\n".encode())
    histories = {name: read_curves(models[name] / "curves.csv") for name in tuned}
    draw_curves(folder / "curves.png", histories, _CURVES)
    _draw_pages(folder, evaluation, scores[baseline])
    metrics = {
        name: {key: interval.mean for key, interval in summary.metrics.items()}
        for name, summary in evaluation.systems.items()
    }
    return {"folder": str(folder), "systems": metrics, "table": table}


def _table(evaluation: Evaluation, scores: dict[str, dict[str, Scores]], baseline: str) -> str:
    def row(label: str, cells: list[str]) -> str:
        return f"| {' | '.join([label, *cells])} |"

    def change(name: str, system: str) -> str:
        pairs = ((scores[baseline][case], own) for case, own in scores[system].items())
        gaps = [after[name] - before[name] for before, after in pairs if before and after]
        return _cell(name, mean_interval(gaps), "+") if gaps and system != baseline else ""

    systems = evaluation.systems
    lines = [row(f"{evaluation.cases} held-out prompts", list(systems))]
    lines.append(row("---", ["---"] * len(systems)))
    for name in _METRICS:
        lines.append(
            row(metric(name).label, [_cell(name, s.metrics.get(name)) for s in systems.values()])
        )
        if name in ("height", "placed"):
            lines.append(row("  paired change from SFT", [change(name, s) for s in systems]))
    return "\n".join([*lines, "", "Means, with 95% bootstrap intervals. No page was repaired."])


def _cell(name: str, interval: Interval | None, sign: str = "") -> str:
    if interval is None:
        return "–"
    form = f"{sign}.{4 if name == 'height' else metric(name).digits}f"
    return f"{interval.mean:{form}} ({interval.low:{form}} to {interval.high:{form}})"


def _draw_pages(folder: Path, evaluation: Evaluation, baseline: dict[str, Scores]) -> None:
    """Each system's pages for the baseline's worst cases, and for the first of the others."""
    from matplotlib.figure import Figure

    worst = sorted(baseline, key=lambda case: -baseline[case].get("height", 0))[:_SHOWN]
    cases = worst + [case for case in baseline if case not in worst][:_SHOWN]
    selection = evaluation.selection
    rows = Dataset(selection.source).rows(selection.split)
    canvases = {row.idx: row.canvas for row in rows if row.idx in cases}
    store = Store(folder / "eval", selection, {})
    figure = Figure((2 * len(cases), 2.9 * len(evaluation.systems)), layout="constrained")
    strips = figure.subfigures(len(evaluation.systems))
    for strip, system in zip(strips, evaluation.systems, strict=True):
        strip.suptitle(system, x=0.004, ha="left", weight="bold")
        for axes, case in zip(strip.subplots(1, len(cases), squeeze=False)[0], cases, strict=True):
            axes.set(xlim=(0, _FRAME.width), ylim=(_FRAME.height, 0), aspect="equal", anchor="N")
            axes.set_axis_off()
            if (page := store.page_path(system, case, ".html")).exists():
                _show(axes, read_text(page), canvases[case])
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100)
    write_atomically(folder / "pages.png", picture.getvalue())


def _show(axes: Any, html: str, canvas: Canvas) -> None:
    shot = next(screenshots([parse(html, canvas)], full_page=True))
    axes.imshow(open_image(shot))
    across, down = (0, canvas.width, canvas.width, 0, 0), (0, 0, canvas.height, canvas.height, 0)
    axes.plot(across, down, color="crimson", linewidth=0.8, clip_on=False)
