"""The minimax estimator of a binomial probability, against the sample proportion X/n."""

from scipy.stats import binom

import riskset
from riskset.estimation import compare, minimax_estimator

n = 10


def model(p):
    return binom(n, p)


best = minimax_estimator(model, (0, 1))
print(best)

print("\n x  computed  (x + √n/2)/(n + √n)")
for x in range(n + 1):
    print(f"{x:2}  {best.estimator(x):.6f}  {(x + n**0.5 / 2) / (n + n**0.5):.6f}")

comparison = compare(model, {"minimax": best.estimator, "X/n": lambda x: x / n}, (0, 1))
print(f"\n{comparison}")
riskset.plot(comparison, title=f"Estimating a probability from {n} trials").save(
    "binomial_minimax.png"
)
