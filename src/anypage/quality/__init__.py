"""Judging a page: pure functions of its Layout."""

from anypage.quality.faults import inspect, is_sound, min_text_size

__all__ = ["inspect", "is_sound", "min_text_size"]
