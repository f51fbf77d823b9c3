"""Feedback on a page's words: a changed fact, or an item added or taken off."""
