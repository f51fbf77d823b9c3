"""Training the reader: its labelled examples, its network and its scores (docs/reader.md)."""
