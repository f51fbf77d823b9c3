"""Errors of operations that cannot proceed. Each message ends with a next step."""


class AnypageError(Exception):
    """Base of every error that anypage raises on purpose."""

    exit_code = 3


class InputError(AnypageError):
    """The input is unreadable, ambiguous or past a limit."""

    exit_code = 2


class BrowserError(AnypageError):
    """The browser is missing or failed, through no fault of the page."""


class PageError(BrowserError):
    """One page hung or crashed the browser, even when tried alone."""


class ModelError(AnypageError):
    """A model or its server failed, or gave no usable answer."""
