"""A simulation's draws, for the tests of problems with many states."""

import numpy as np
import pandas as pd

M = 12_000  # past every size at which reading changes its method
DRAWS = np.random.default_rng(0).normal(size=(M, 3))
FRAME = pd.DataFrame(DRAWS, columns=["a", "b", "c"])
NAMES = [f"case {i}" for i in range(M)]
