"""Reads a brief by the shape of its lines: headings, lists, tables and rows."""
