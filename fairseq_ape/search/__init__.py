"""Beam search and forced scoring for weighted, log-linear ensembles of networks."""
