"""The public functions: one for each page command."""
