"""Turning untrusted HTML into a Page."""

from anypage.dialect.parsing import parse

__all__ = ["parse"]
