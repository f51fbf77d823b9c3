"""Reads free text, pasted text and Markdown. reader.py tells the story."""
