"""A page's own CSS: reading it as written, and editing it in place."""
