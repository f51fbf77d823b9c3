"""Training curves, as a table and as a picture."""

import csv
import io
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from anypage.core.files import read_text, write_atomically

History = Sequence[Mapping[str, Any]]

_TITLES = {
    "kl": "KL from the SFT model",
    "sound": "Sound pages",
    "placed": "Elements kept",
    "rendered": "Replies that are pages",
}
_POINTS = 30  # steps are averaged in about this many runs, since single batches are noisy
_COLUMNS = 3


def write_curves(path: Path, history: History) -> None:
    """Write a row of every logged figure for each step."""
    text = io.StringIO()
    names = dict.fromkeys(["step", *(name for entry in history for name in entry)])
    writer = csv.DictWriter(text, list(names))
    writer.writeheader()
    writer.writerows(history)
    write_atomically(path, text.getvalue().encode())


def read_curves(path: Path) -> History:
    """The history that `write_curves` wrote."""
    rows = csv.DictReader(io.StringIO(read_text(path)))
    return [{name: float(value) for name, value in row.items() if value} for row in rows]


def draw_curves(path: Path, runs: Mapping[str, History], names: Sequence[str]) -> None:
    """Draw a panel for each named figure, with a line for each run that logged it."""
    from matplotlib.figure import Figure

    rows, columns = math.ceil(len(names) / _COLUMNS), min(len(names), _COLUMNS)
    figure = Figure((4 * columns, 2.8 * rows), layout="constrained")
    for place, name in enumerate(names, 1):
        axes = figure.add_subplot(rows, columns, place, xlabel="step")
        axes.set_title(_TITLES.get(name, name.capitalize()), loc="left")
        axes.spines[["top", "right"]].set_visible(False)
        if name == "height":  # one stray rollout can be a hundred canvases tall
            axes.set_yscale("symlog", linthresh=1e-3)
        for label, history in runs.items():
            points = [(e["step"], e[name]) for e in history if e.get(name) is not None]
            axes.plot(*_smoothed(points), label=label, marker=".")
        if place == 1 and len(runs) > 1:
            figure.legend(loc="outside upper left", ncols=len(runs), frameon=False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=90)
    write_atomically(path, picture.getvalue())


def _smoothed(points: Sequence[tuple[float, float]]) -> tuple[list[float], list[float]]:
    span = math.ceil(len(points) / _POINTS) or 1
    runs = [points[start : start + span] for start in range(0, len(points), span)]
    return [run[-1][0] for run in runs], [sum(value for _, value in run) / len(run) for run in runs]
