"""Repairing a page until it is sound, and reflowing it to another canvas."""

from anypage.fitting.reflow.resizing import resize
from anypage.fitting.repairs.repairing import Fitted, fit, fit_many
from anypage.fitting.repairs.series import fit_series

__all__ = ["Fitted", "fit", "fit_many", "fit_series", "resize"]
