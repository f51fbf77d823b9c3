"""Setting Content in authored designs."""
