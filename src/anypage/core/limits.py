"""Sizes past which input is refused. docs/limits.md explains each."""

from anypage.core.errors import InputError

MIN_CANVAS_SIDE = 16
MAX_CANVAS_SIDE = 10_000
MAX_CANVAS_PIXELS = 64_000_000
MAX_FILE_BYTES = 100_000_000
MAX_MARKUP_CHARS = 2_000_000
MAX_TEXT_CHARS = 100_000
MAX_IMAGE_PIXELS = 120_000_000
MAX_DEPTH = 200
MAX_ELEMENTS = 10_000
MAX_ROWS = 100_000
MAX_PDF_PAGES = 500
MAX_PAGES = 500
MAX_VARIANTS = 24
MAX_PICTURES = 100
MAX_LINKED_PICTURES = 1_000
MAX_REQUEST_BYTES = 64_000_000
MAX_QUEUE = 64


def enforce(amount: int, limit: int, what: str, advice: str) -> None:
    """Refuse an `amount` of `what` that exceeds `limit`."""
    if amount > limit:
        raise InputError(f"Too many {what}: {amount:,}, and the limit is {limit:,}; {advice}.")
