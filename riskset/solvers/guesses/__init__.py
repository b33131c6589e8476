"""Starts for the simplex method, in floats. A guess saves pivots, and is never trusted."""
