"""Setting Content in authored designs. docs/design.md describes the search."""

from anypage.design.search import design

__all__ = ["design"]
