"""Readers that turn a brief or loose elements into an Outline, without a model."""

from anypage.engines.reading.brief.lines.markdown import markdown_images
from anypage.engines.reading.brief.reader import read_brief
from anypage.engines.reading.elements.reader import read_elements
from anypage.engines.reading.result import Reading

__all__ = ["Reading", "markdown_images", "read_brief", "read_elements"]
