"""Stopping work that nobody waits for any more."""

import threading
from contextvars import ContextVar

#: A caller sets this to an event; long work in its context stops soon after the event is set.
abandoned: ContextVar[threading.Event | None] = ContextVar("abandoned", default=None)


class Cancelled(BaseException):
    """Raised in abandoned work. It is no Exception, so that no retry or fallback catches it."""


def stop_if_cancelled() -> None:
    """Raise Cancelled if the current work has been abandoned."""
    event = abandoned.get()
    if event is not None and event.is_set():
        raise Cancelled
