"""Laying a page out on another canvas."""
