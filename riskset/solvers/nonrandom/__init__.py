"""Optima among the non-random rules. `search` is the way in."""
