"""Turning untrusted HTML into a Document."""

from anypage.dialect.parsing import parse

__all__ = ["parse"]
