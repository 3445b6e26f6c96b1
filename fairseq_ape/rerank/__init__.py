"""Choosing among n-best hypotheses: features, n-gram models and batch MIRA (section 4.4 of the APE paper)."""
