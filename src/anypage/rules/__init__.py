"""Readers that turn a brief or loose elements into an Outline, without a model."""

from anypage.rules.brief.lines.markdown import markdown_images
from anypage.rules.brief.reader import read_brief
from anypage.rules.elements.reader import read_elements
from anypage.rules.result import Reading

__all__ = ["Reading", "markdown_images", "read_brief", "read_elements"]
