"""Lifting the text off a page: from its pixels, or from a PDF's own text layer."""
