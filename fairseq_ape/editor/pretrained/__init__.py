"""A Hugging Face model that writes and scores post-edits."""
