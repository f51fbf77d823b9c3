"""Tagged vector PDF at the pages' printed size.

The browser prints; `leaves` brings each printed page to size, with `tags` and `words` mending it
for screen readers and text extractors; `press` adds bleed and lays out sheets; `binding` writes
the file; `describing` finds its title, bookmarks and warnings.
"""

from anypage.exporters.pdf.runs import PrintRun, join_pdfs, to_pdf, to_pdfs

__all__ = ["PrintRun", "join_pdfs", "to_pdf", "to_pdfs"]
