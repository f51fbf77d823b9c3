"""Word documents, written from a document's content and not from its pages' geometry.

`roles` says how each kind of block is set; `story` writes paragraphs, lists, tables and pictures;
`package` holds the styles and fonts, and writes the file.
"""

from anypage.exporters.docx.document import to_docx

__all__ = ["to_docx"]
