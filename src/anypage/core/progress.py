"""Progress on stderr."""

import logging
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")

#: The command line prints this logger's INFO records; a program sees them if it asks.
log = logging.getLogger("anypage")


def track(items: Iterable[T], what: str, total: int | None = None, done: int = 0) -> Iterable[T]:
    """`items`, with a bar of count, rate and time left when `log` is at INFO."""
    import sys

    from tqdm import tqdm

    interval_s = 0.2 if sys.stderr.isatty() else 10
    quiet = not log.isEnabledFor(logging.INFO)
    bar: Iterable[T] = tqdm(items, what, total, initial=done, mininterval=interval_s, disable=quiet)
    return bar
