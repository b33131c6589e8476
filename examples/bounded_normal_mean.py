"""A normal mean known to lie in [-m, m]: the least favourable prior gains atoms as m grows."""

import numpy as np
from scipy.stats import norm

import riskset
from riskset.estimation import minimax_estimator, risk_curve


def model(theta):
    return norm(theta, 1)


results = {m: minimax_estimator(model, (-m, m)) for m in (0.5, 1, 2, 3, 4, 5)}
print("  m  minimax risk  best linear rule  atoms")
for m, best in results.items():
    print(f"{m:3}  {best.value:12.7f}  {m**2 / (1 + m**2):16.7f}  {len(best.prior.atoms):5}")

likelihood = risk_curve(model, lambda x: np.clip(x, -3, 3), (-3, 3))
figure = riskset.plot(
    results[3], curves={"Maximum likelihood": likelihood}, title="A normal mean in [−3, 3]"
)
figure.save("bounded_normal_mean.png")
