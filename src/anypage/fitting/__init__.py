"""Repairing a page until it is sound, and reflowing it to another canvas."""

from anypage.fitting.repairing import Fitted, fit, fit_many

__all__ = ["Fitted", "fit", "fit_many"]
