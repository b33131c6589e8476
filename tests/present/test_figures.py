"""The data of figures, and the geometry behind them. Drawn figures are read in tests/plots."""

import dataclasses
import itertools
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
import shapely
from scipy.spatial import ConvexHull

from riskset import Problem, Rule, binomial
from riskset.present.figures import figure_data, geometry
from riskset.present.figures.hull import hull
from riskset.present.figures.kinds import KINDS

LOSS = [[0, 4, 7], [5, 0, 3], [8, 5, 0]]
LIKELIHOOD = [[0.7, 0.3], [0.5, 0.5], [0.2, 0.8]]


def of_kind(kind):
    if kind in ("simplex", "3d", "projection", "profile"):
        return figure_data(Problem(LOSS, LIKELIHOOD), "uniform", kind, marks={"mine": "d2"})
    problem = Problem.testing(binomial(3, ["1/2", "3/4"]))
    return figure_data(problem, "uniform", kind, alpha=0.1, marks={"mine": "d2"})


def with_role(figure, role):
    return [shape for shape in figure.shapes if shape.role == role]


def test_every_kind_needs_only_numpy():
    script = """
import sys
import numpy as np
from riskset import Problem, binomial
from riskset.present.figures import figure_data
from riskset.present.figures.kinds import KINDS

random, kinds = np.random.default_rng(0), set()
def of_size(m, n, k):
    return Problem(random.random((m, k)), random.dirichlet(np.ones(n), m))
def make(problem, *names, **options):
    kinds.update(figure_data(problem, "uniform", name, **options).kind for name in names)

for n in (3, 400):
    test = Problem.testing(binomial(n, ["1/2", "3/4"]))
    make(test, "risk_set", "envelope", "roc")
    make(test, "roc", "power", alpha=0.05, marks={"mine": lambda x: x > 1})
exact = Problem([[0, 4, 7], [5, 0, 3], [8, 5, 0]], [[0.7, 0.3], [0.5, 0.5], [0.2, 0.8]])
for problem in (exact, of_size(3, 3, 3), of_size(3, 12, 3), of_size(3, 150, 3)):
    make(problem, "3d", "simplex", "profile", "projection")
assert kinds == set(KINDS)
print(*{"matplotlib", "shapely", "scipy"} & set(sys.modules))
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (run.stdout.strip(), run.stderr) == ("", "")


def leaves(value):
    if isinstance(value, np.ndarray):
        yield from value.ravel().tolist()
    elif isinstance(value, tuple):
        for part in value:
            yield from leaves(part)
    elif dataclasses.is_dataclass(value) and not isinstance(value, Rule):
        yield from leaves(tuple(vars(value).values()))
    else:
        yield value


@pytest.mark.parametrize("kind", KINDS)
def test_a_figure_holds_only_what_json_can_and_rules(kind):
    found = list(leaves(of_kind(kind)))
    assert all(isinstance(leaf, str | int | float | Rule | None) for leaf in found)
    assert np.isfinite([leaf for leaf in found if isinstance(leaf, float)]).all()


@pytest.mark.parametrize("kind", ["risk_set", "3d"])
def test_each_point_leads_to_the_rules_with_that_risk(kind):
    figure, names = of_kind(kind), set()
    for role in ("admissible", "dominated", "bayes", "minimax", "mark"):
        (shape,) = with_role(figure, role)
        for point, rules in zip(shape.points, shape.rules, strict=True):
            assert {tuple(map(float, rule.risk)) for rule in rules} == {tuple(point)}
            names |= {rule.name for rule in rules}
    assert len(names - {None}) == (16 if kind == "risk_set" else 9)


def test_curves_and_regions_lead_to_their_rules():
    for curve in with_role(of_kind("profile"), "admissible"):
        assert curve.points[:, 1].tolist() == list(map(float, curve.rules[0].risk))
    regions = with_role(of_kind("simplex"), "bayes region")
    assert [region.name for region in regions] == [region.rules[0].name for region in regions]
    for first, second in itertools.combinations(regions, 2):
        gap = shapely.Polygon(first.points).distance(shapely.Polygon(second.points))
        assert gap > 1e-6 or first.index != second.index


@pytest.mark.parametrize(
    ("problem", "title", "axis", "boundary"),
    [
        (Problem([[0, 2], [2, 1]]), "Risk set", "Risk when", "Lower"),
        (Problem([[0, 2], [2, 1]]).regret(), "Regret set", "Regret when", "Lower"),
        (Problem(payoff=[[0, 2], [2, 1]]), "Payoff set", "Payoff when", "Upper"),
        (Problem(payoff=LOSS[:2], likelihood=LIKELIHOOD[:2]), "Payoff set", "Expected pay", None),
    ],
)
def test_words_follow_the_table(problem, title, axis, boundary):
    figure = figure_data(problem)
    assert figure.title == title
    assert figure.axes[0].title.startswith(axis)
    if boundary:
        assert with_role(figure, "boundary")[0].name == f"{boundary} boundary"


def test_a_marked_rule_has_its_power_even_where_both_actions_lose_the_same():
    problem = Problem([[0, 1], [1, 1], [1, 0]], LIKELIHOOD)
    (curve,) = with_role(figure_data(problem, kind="power", marks={"mine": "d2"}), "mark")
    assert curve.points[:, 1] == pytest.approx([0.3, 0.5, 0.8])
    coin = Problem([[0, 1], [1, 0]])
    third = coin.rule([Fraction(2, 3), Fraction(1, 3)])
    (curve,) = with_role(figure_data(coin, kind="power", marks={"mine": third}), "mark")
    assert curve.points[:, 1] == pytest.approx([1 / 3, 1 / 3])


def test_an_observation_that_cannot_occur_divides_no_priors():
    likelihood = np.random.default_rng(0).dirichlet(np.ones(8), 3)
    padded = np.column_stack([likelihood, np.zeros(3)])
    first, second = (
        with_role(figure_data(Problem(LOSS, table), kind="simplex"), "border")[0]
        for table in (likelihood, padded)
    )
    assert first.points.shape == second.points.shape
    assert first.points == pytest.approx(second.points)


@pytest.mark.parametrize("seed", range(12))
def test_hulls_agree_with_qhull(seed):
    random = np.random.default_rng(seed)
    # Small whole numbers put many points in one face or edge.
    points = random.integers(0, 4, (30, 3)) + 0.0 if seed % 2 else random.normal(size=(60, 3))
    found, expected = hull(points), ConvexHull(points)
    corners = {tuple(points[corner]) for face in found.faces for corner in face}
    assert corners == set(map(tuple, points[expected.vertices]))
    assert len(found.faces) == len(np.unique(expected.equations.round(7) + 0.0, axis=0))
    unit = geometry.to_unit_box(points)
    for face, normal in zip(found.faces, found.normals, strict=True):
        assert unit[face] @ normal == pytest.approx((unit @ normal).max(), abs=1e-6)


def test_flat_and_thin_hulls():
    square = np.array([(x, y, x + y) for x in range(3) for y in range(3)], float)
    assert [sorted(face) for face in hull(square).faces] == [[0, 2, 6, 8]]
    square[4, 2] += 1e-5
    assert sorted(map(len, hull(square).faces)) == [3, 3, 3, 3, 4]


def test_a_thinned_path_stays_within_a_hair_of_the_whole():
    angles = np.linspace(0, 6, 5000)
    path = np.column_stack([np.cos(angles), np.sin(angles)]) / 2
    thin = geometry.thinned(path)
    assert len(thin) < 200
    assert shapely.distance(shapely.points(path), shapely.LineString(thin)).max() < 4e-4
