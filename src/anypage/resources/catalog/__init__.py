"""Categories and styles, as validated data."""
