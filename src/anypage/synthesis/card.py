"""The dataset card, its plots and the gallery."""

import html
import json
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from importlib.resources import files
from string import Template

from anypage.dataset import Dataset, Row
from anypage.dataset.diversity import SUBJECT_WORDS
from anypage.dataset.folder import Folder
from anypage.dataset.schema import FORMAT_VERSION, SPLITS
from anypage.synthesis.cleaning import REASONS
from anypage.synthesis.ledger import Summary
from anypage.synthesis.plots import plot_distributions

_GALLERY_ROWS = 120
_STAGES = ("metadata", "code", "clean", "images", "render", "deduplicate")
_HUB_SPLITS = {"val": "validation"}  # what `datasets` itself calls a folder named val


def write_card(folder: Folder, settings: Mapping[str, object], summary: Summary) -> None:
    """Write README.md, which `datasets.load_dataset` also reads, and gallery/."""
    folder.write("gallery/distributions.png", plot_distributions(summary.tallies))
    _write_gallery(folder, summary.kept, renders=bool(settings["renders"]))
    splits = {s: summary.tallies["split"][s] for s in SPLITS if s in summary.tallies["split"]}
    first, every = summary.tallies.get("reason", {}), summary.tallies.get("rule", {})
    variety = summary.diversity
    assert variety is not None
    card = _template("card.md").substitute(
        data_files="\n".join(
            f"  - split: {_HUB_SPLITS.get(split, split)}\n    path: data/{split}/*.parquet"
            for split in splits
        ),
        kept=f"{summary.kept:,}",
        splits=", ".join(f"{rows:,} in {split}" for split, rows in splits.items()),
        categories=len(summary.tallies["category"]),
        styles=len(summary.tallies["style"]),
        structures=f"{summary.structures:,}",
        repaired=f"{summary.repaired:,}",
        vocabulary=f"{variety.vocabulary:,}",
        intention_overlap=_share(variety.intention_overlap),
        text_overlap=_share(variety.text_overlap),
        subject_words=SUBJECT_WORDS,
        stages=_rows(_yields(summary)),
        reasons=_rows(
            (f"`{name}`", meaning, first.get(name, 0), every.get(name, 0))
            for name, (_, meaning) in REASONS.items()
        ),
        version=FORMAT_VERSION,
        settings=json.dumps(settings, indent=2),
    )
    folder.write("README.md", card.encode())


def _share(share: float | None) -> str:
    return "none to measure" if share is None else f"{share:.1%}"


def _yields(summary: Summary) -> Iterator[tuple[object, ...]]:
    lost: Counter[str] = Counter()
    for reason, count in summary.tallies.get("reason", {}).items():
        lost[REASONS[reason][0]] += count
    left = summary.attempted
    for stage in _STAGES:
        entered, left = left, left - lost[stage]
        yield stage, entered, left, f"{left / entered:.1%}"


def _rows(rows: Iterable[Iterable[object]]) -> str:
    cells = ([f"{c:,}" if isinstance(c, int) else str(c) for c in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _write_gallery(folder: Folder, kept: int, *, renders: bool) -> None:
    dataset = Dataset(folder.location)
    chosen = set(random.Random(0).sample(range(kept), min(kept, _GALLERY_ROWS)))
    figures, start = [], 0
    for rows in map(dataset.rows, dataset.splits):
        for row in (rows[index] for index in range(len(rows)) if start + index in chosen):
            if renders:
                folder.write(f"gallery/{row.idx}.png", dataset.render(row))
            figures.append((row.category, _figure(row, renders=renders)))
        start += len(rows)
    page = _template("gallery.html").substitute(
        shown=len(figures),
        kept=f"{kept:,}",
        figures="".join(figure for _, figure in sorted(figures)),
    )
    folder.write("gallery/index.html", page.encode())


def _figure(row: Row, *, renders: bool) -> str:
    fields = {
        name: getattr(row, name)
        for name in ("idx", "split", "width", "height", "category", "intention", "html")
    }
    fields |= {"styles": ", ".join(row.styles), "hidden": "" if renders else " hidden"}
    return _template("figure.html").substitute({k: html.escape(str(v)) for k, v in fields.items()})


def _template(name: str) -> Template:
    return Template(files(__package__).joinpath(f"templates/{name}").read_text("utf-8"))
