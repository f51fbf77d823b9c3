"""Fonts, icons and the catalog."""
