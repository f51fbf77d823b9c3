"""Engines turn a request into drafts of a page."""
