"""PDFium is not thread-safe, even across documents: hold this lock around every use."""

import threading

PDFIUM_LOCK = threading.RLock()
