"""Judging a page: pure functions of its Layout."""

from anypage.quality.faults import inspect, is_sound, min_text_size
from anypage.quality.missing import is_unstyled

__all__ = ["inspect", "is_sound", "is_unstyled", "min_text_size"]
