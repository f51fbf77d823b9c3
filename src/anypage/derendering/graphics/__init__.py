"""Explaining a page without its text as CSS boxes, rules and pictures."""
