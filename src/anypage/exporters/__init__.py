"""Writing documents as files."""
