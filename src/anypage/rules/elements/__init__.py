"""Reads loose texts and pictures, using each exactly once. reader.py tells the story."""
