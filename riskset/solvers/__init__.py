"""Arrays in, arrays out. Each algorithm serves exact and float arrays alike.

Notation: m states, n observations, k actions. ``loss`` is m × k and ``likelihood`` m × n.
``weights`` is any vector over the states, such as a prior. ``costs`` is k × n: what each action
at each observation adds to the weighted risk. A ``choice`` holds one action per observation.
"""
