"""The built-in designer: an Outline in, sound pages out. docs/design.md describes the search."""

from anypage.composer.search import design

__all__ = ["design"]
