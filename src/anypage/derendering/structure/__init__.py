"""Building lines and graphics into paragraphs, lists, tables, rows and stacks."""
