"""Repairing a page until it is sound, and reflowing it to another canvas."""

from anypage.fitting.repairing import Fitted, fit, fit_many
from anypage.fitting.resizing import resize
from anypage.fitting.series import fit_series

__all__ = ["Fitted", "fit", "fit_many", "fit_series", "resize"]
