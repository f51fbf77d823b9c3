"""Writing arranged blocks as HTML in normal flow, with shared classes."""
