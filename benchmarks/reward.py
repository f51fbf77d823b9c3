"""The HARL reward for one of the paper's steps: 64 prompts with 5 rollouts each."""

from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from anypage.browser import open_pages
from anypage.core.paragraphs import paragraph_words
from anypage.training.rollouts import Target, measure_replies
from benchmarks.harness import Corpus, Row, peak_memory, peer_html, playwright_page, timed_ms

ROLLOUTS = 320
PEER_PAGES = 40


def run(corpus: Corpus) -> Iterator[Row]:
    # Sound and overflowing pages are mixed, and each must hold its texts, as in the element task.
    files = sorted(corpus.files("pages", "*.html") + corpus.files("strained", "*.html"), key=_name)
    pages = [file.read_text("utf-8") for file in files]
    opened = list(open_pages([(html, None) for html in pages]))
    targets = [Target(d.canvas, tuple(paragraph_words(layout).values())) for d, layout in opened]

    def score(count: int) -> list[float]:
        # A class of its own makes each rollout new to every cache of markup or style.
        replies = [
            html.replace("</style>", f".r{count}-{number}{{order:0}}</style>", 1)
            for number, html in zip(range(count), cycle(pages))
        ]
        rollouts = measure_replies(replies, list(islice(cycle(targets), count)))
        assert all(rollout.layout for rollout in rollouts)
        return [rollout.reward() for rollout in rollouts]

    with playwright_page() as page:

        def screenshot_heights(count: int) -> None:
            for number in range(count):
                document, _ = opened[number * len(opened) // count]
                canvas = document.canvas
                page.set_viewport_size({"width": canvas.width, "height": canvas.height})
                page.set_content(peer_html(document))
                page.screenshot(full_page=True)

        screenshot_heights(3)
        peer_ms = timed_ms(lambda: screenshot_heights(PEER_PAGES), PEER_PAGES)
    note = f"the peer is timed on {PEER_PAGES} pages and scaled"
    score(len(pages))  # as warm as the peer, and as any step of training but the first
    for count in (ROLLOUTS, 10 * ROLLOUTS):
        with peak_memory() as peak:
            ms = timed_ms(lambda count=count: score(count))
        what = f"reward for {count:,} rollouts, from raw replies"
        yield Row(what, ms, "warm Playwright screenshots", peer_ms * count, peak[0], note)


def _name(file: Path) -> str:
    return file.name
