"""Fictional content for each category, written from the grammars and vocabularies beside this."""

from anypage.synthesis.content.writing import Copy, write_copy

__all__ = ["Copy", "write_copy"]
