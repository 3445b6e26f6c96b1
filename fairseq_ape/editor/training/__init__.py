"""Training a model folder from triplets, and tuning it."""
