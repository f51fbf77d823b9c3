"""The demonstration's tables, curves and pictures of pages."""

import io
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from anypage.browser import screenshots
from anypage.core.canvas import Canvas
from anypage.core.files import write_atomically
from anypage.core.intervals import mean_interval
from anypage.core.pictures import open_image
from anypage.training.cases import Case
from anypage.training.curves import draw_curves, read_curves
from anypage.training.demo.trials import Trial, type_size
from anypage.training.rollouts import read_page
from anypage.training.runs import Summary

HARL = "HARL"
#: Each figure's label, its format, and how it follows from one seed's trials.
_FIGURES: dict[str, tuple[str, str, Callable[[Sequence[Trial]], float]]] = {
    "good": ("Good pages, %", ".1f", lambda own: 100 * fmean(t.is_good for t in own)),
    "overflows": ("Overflows, %", ".1f", lambda own: 100 * fmean(t.height > 0 for t in own)),
    "height": ("Height", ".4f", lambda own: fmean(t.height for t in own)),
    "kept": ("Elements kept, %", ".1f", lambda own: 100 * fmean(t.kept for t in own)),
    "type_size": ("Type size, px", ".1f", type_size),
}
_LEGEND = (
    "A good page is sound and holds every element once. Figures are means over the seeds; a reply "
    "that is no page overflows, with a Height of 1. A scaled control has all its type multiplied "
    "by one factor, to HARL's mean size. HARL's lead is in points of good pages, with a 95% paired "
    "bootstrap interval over the prompts, and then seed by seed. No page was repaired."
)
_CURVES = ("reward", "height", "sound", "placed", "kl", "entropy")
_PICTURED = ("SFT", "SFT, scaled", HARL)
_SHOWN = 4  # of each kind of case in the picture
_FRAME = Canvas(490, 520)  # holds the largest notice, so that all are drawn at one scale


class Results(NamedTuple):
    """`trials` has each seed's systems, on the test `cases`. `margins` are from validation."""

    trials: list[dict[str, list[Trial]]]
    cases: list[Case]
    margins: dict[str, float]
    chosen: str
    models: dict[str, Path]


def write_findings(folder: Path, results: Results) -> Summary:
    """Write results.md, curves.png and pages.png."""
    figures = {
        system: {
            name: [figure(seed[system]) for seed in results.trials]
            for name, (_, _, figure) in _FIGURES.items()
        }
        for system in results.trials[0]
    }
    table = _report(results, figures)
    write_atomically(folder / "results.md", f"{table}\n".encode())
    histories = {name: read_curves(path / "curves.csv") for name, path in results.models.items()}
    draw_curves(folder / "curves.png", histories, _CURVES)
    _draw_pages(folder, results.trials[0], results.cases)
    return {"folder": str(folder), "chosen": results.chosen, "systems": figures, "table": table}


def _report(results: Results, figures: dict[str, dict[str, list[float]]]) -> str:
    heading = f"{len(results.cases)} test prompts, {len(results.trials)} seed(s)"
    rows = [[heading, *(label for label, *_ in _FIGURES.values()), "HARL's lead", "By seed"]]
    for system, own in figures.items():
        means = (f"{fmean(own[name]):{form}}" for name, (_, form, _) in _FIGURES.items())
        rows.append([system, *means, *(("", "") if system == HARL else _lead(results, system))])
    tried = [["Tried on validation", "Lead over scaled SFT"]]
    tried += [
        [f"{arm} (chosen)" if arm == results.chosen else arm, f"{100 * margin:+.1f}"]
        for arm, margin in results.margins.items()
    ]
    return "\n\n".join((_table(rows), _LEGEND, _table(tried)))


def _lead(results: Results, system: str) -> tuple[str, str]:
    gaps = [
        [100.0 * (a.is_good - b.is_good) for a, b in zip(seed[HARL], seed[system], strict=True)]
        for seed in results.trials
    ]
    lead = mean_interval(list(map(fmean, zip(*gaps, strict=True))))
    by_seed = ", ".join(f"{fmean(own):+.1f}" for own in gaps)
    return f"{lead.mean:+.1f} ({lead.low:+.1f} to {lead.high:+.1f})", by_seed


def _table(rows: Sequence[Sequence[str]]) -> str:
    lines: Iterable[Sequence[str]] = (rows[0], ["---"] * len(rows[0]), *rows[1:])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _draw_pages(folder: Path, systems: dict[str, list[Trial]], cases: Sequence[Case]) -> None:
    """Pages for the cases on which SFT overflows most, and for the first of the others."""
    from matplotlib.figure import Figure

    plain = systems["SFT"]
    pages = (number for number, trial in enumerate(plain) if trial.type_size)
    worst = sorted(pages, key=lambda number: -plain[number].height)[:_SHOWN]
    shown = worst + [number for number in range(len(cases)) if number not in worst][:_SHOWN]
    figure = Figure((2 * len(shown), 2.3 * len(_PICTURED)), layout="constrained")
    for strip, system in zip(figure.subfigures(len(_PICTURED)), _PICTURED, strict=True):
        strip.suptitle(system, x=0.004, ha="left", weight="bold")
        for axes, n in zip(strip.subplots(1, len(shown), squeeze=False)[0], shown, strict=True):
            axes.set(xlim=(0, _FRAME.width), ylim=(_FRAME.height, 0), aspect="equal", anchor="N")
            axes.set_axis_off()
            _show(axes, systems[system][n].reply, cases[n])
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100)
    write_atomically(folder / "pages.png", picture.getvalue())


def _show(axes: Any, reply: str, case: Case) -> None:
    canvas = case.target.canvas
    if page := read_page(reply, case.target):
        axes.imshow(open_image(next(screenshots([page], full_page=True))))
    across, down = (0, canvas.width, canvas.width, 0, 0), (0, 0, canvas.height, canvas.height, 0)
    axes.plot(across, down, color="crimson", linewidth=0.8, clip_on=False)
