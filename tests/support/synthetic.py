"""Small pages for dataset and synthesis tests, and a way to compare whole datasets."""

import random

import pyarrow.parquet

from anypage.dataset import Dataset
from anypage.synthesis import Metadata, Page

WORDS = "amber birch cedar delta ember fjord grove heron inlet jetty kiln lark moss north".split()
METADATA = Metadata(320, 240, "note", ("plain",), intention="Say a few words.")


def html_of(body, width=320, height=240, css=""):
    return (
        f"<!DOCTYPE html><html><head><style>*{{margin:0;box-sizing:border-box}}"
        f"body{{width:{width}px;height:{height}px;display:flex;flex-direction:column;"
        f"background:#fff;font:18px Inter}}div{{display:flex}}{css}</style></head>"
        f"<body>{body}</body></html>"
    )


def paragraphs(seed, count=3):
    chance = random.Random(seed)
    return "".join(f"<p>{' '.join(chance.sample(WORDS, 3))}</p>" for _ in range(count))


def pictures(*sizes):
    tags = (f'<img src="https://picsum.photos/{w}/{h}" alt="A hill {w}">' for w, h in sizes)
    return f'<div style="align-items:start">{"".join(tags)}</div>'


def plain_page(number, seed):
    """A sound page, but for every seventh, which overflows."""
    return Page(html_of(paragraphs(seed, 14 if number % 7 == 3 else 3)), METADATA)


def contents(folder):
    """Every row with its screenshot and pictures."""
    dataset = Dataset(folder)
    return [(row, dataset.render(row), dataset.assets(row)) for row in dataset]


def rejections(folder):
    tables = sorted(folder.glob("rejected/*.parquet"))
    return [row for table in tables for row in pyarrow.parquet.read_table(table).to_pylist()]
