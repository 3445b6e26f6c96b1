"""The repair paper's experiments and tables."""
