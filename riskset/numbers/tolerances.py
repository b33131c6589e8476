"""How far floats are trusted, all relatively. Exact numbers are compared with no tolerance."""

ROUNDING = 1e-13  # the error of a float sum of up to some thousands of terms, as a share of them
TIE = 1e-12  # numbers this close are tied: ten times what rounding can explain
PROOF = 1e-9  # how far the two bounds of a proof may differ; the manual promises this
CONTINUOUS = 1e-6  # the same for continuous data, which are cut into cells
