"""Problems, rules and results. Labels live here; the solvers below see only arrays."""
