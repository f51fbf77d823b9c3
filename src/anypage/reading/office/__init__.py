"""Word, PowerPoint and Excel files, with their headings, lists, tables, pictures and notes."""

from anypage.reading.office.sheets import read_spreadsheet
from anypage.reading.office.slides import read_pptx
from anypage.reading.office.word import read_docx

__all__ = ["read_docx", "read_pptx", "read_spreadsheet"]
