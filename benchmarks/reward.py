"""The HARL reward for one of the paper's steps: 64 prompts with 5 rollouts each."""

from collections.abc import Iterator
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

from anypage.browser import open_pages
from anypage.training.rollouts import Target, measure_replies
from benchmarks.harness import (
    Corpus,
    Row,
    beside,
    distinct,
    peak_memory,
    screenshot_peers,
    timed_ms,
)

ROLLOUTS = 320
PEER_PAGES = 24


def run(corpus: Corpus) -> Iterator[Row]:
    # Sound and overflowing pages are mixed, and each must hold its texts, as in the element task.
    files = sorted(corpus.files("pages", "*.html") + corpus.files("strained", "*.html"), key=_name)
    sources = [file.read_text("utf-8") for file in files]
    pages = [page for page, _ in open_pages([(html, None) for html in sources])]
    peers = screenshot_peers([pages[n * len(pages) // PEER_PAGES] for n in range(PEER_PAGES)])
    copies = zip(map(distinct, cycle(sources), count()), cycle(pages))

    def step(size: int) -> tuple[list[str], list[Target]]:
        """Replies that no cache has seen, each with the texts that it holds as its target."""
        chosen = list(islice(copies, size))
        targets = [Target(page.canvas, _texts(html)) for html, page in chosen]
        return [html for html, _ in chosen], targets

    _rewards(*step(len(sources)))  # as warm as the peers, and as any step of training but the first
    note = f"the peers are timed on {PEER_PAGES} pages and scaled"
    for size in (ROLLOUTS, 10 * ROLLOUTS):
        work = partial(_rewards, *step(size))
        with peak_memory() as peak:
            ms = timed_ms(work)
        scaled = {peer: peer_ms * size for peer, peer_ms in peers.items()}
        what = f"reward for {size:,} rollouts, from raw replies"
        yield from beside(scaled, what, ms, peak[0], note)


def _rewards(replies: list[str], targets: list[Target]) -> list[float]:
    rollouts = measure_replies(replies, targets)
    assert all(rollout.layout for rollout in rollouts)
    return [rollout.reward() for rollout in rollouts]


def _texts(html: str) -> tuple[str, ...]:
    tree = LexborHTMLParser(html.replace("<br", " <br"))
    return tuple(filter(None, (" ".join(node.text().split()) for node in tree.css("p"))))


def _name(file: Path) -> str:
    return file.name
