"""Data synthesis (paper, section 3.1): metadata, code, images, rendering and cleaning."""

from anypage.synthesis.attempts import Metadata, Page, PageSource

__all__ = ["Metadata", "Page", "PageSource"]
