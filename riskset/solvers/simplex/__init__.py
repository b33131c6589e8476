"""The dual simplex method, for floats and rationals alike. `pivoting` is the way in."""
