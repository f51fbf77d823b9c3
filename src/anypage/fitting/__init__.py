"""Repairing a page until it is sound, and reflowing it to another canvas."""

from anypage.fitting.repairing import Fitted, fit, fit_many
from anypage.fitting.resizing import resize

__all__ = ["Fitted", "fit", "fit_many", "resize"]
