"""Repairing a page until it is sound."""
