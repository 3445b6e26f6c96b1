"""A translation memory: its file, its indexes, and building them."""
