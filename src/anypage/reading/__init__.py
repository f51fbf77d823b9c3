"""Reading any source into Content."""
