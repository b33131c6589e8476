"""Likelihoods built from a model of the data, in place of a typed table."""
