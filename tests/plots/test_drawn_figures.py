"""What each kind of figure draws, read back from its artists."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
import reference
import shapely
from hypothesis import given, settings
from scipy import stats

import riskset
from riskset import Problem, plot

T = [[0.8, 0.2], [0.3, 0.7]]
OIL_BOUNDARY = [(0, 12), (1.5, 8.4), (3, 5.4), (6.5, 3), (10, 1)]


def artists(display, name):
    return [a for a in [*display.ax.lines, *display.ax.patches] if a.get_label().startswith(name)]


def data(artist):
    if hasattr(artist, "get_data_3d"):
        return np.transpose(artist.get_data_3d())
    return artist.get_xy() if hasattr(artist, "get_xy") else artist.get_xydata()


def drawn(display, name):
    return np.vstack(
        [np.empty((0, 2 + (display.ax.name == "3d"))), *map(data, artists(display, name))]
    )


def as_set(points):
    return {tuple(np.round(np.array(point, float), 6)) for point in points}


def labels(display):
    return {
        text.get_text(): text.xy
        for text in display.ax.texts
        if text.get_text() and hasattr(text, "xy")
    }


def legend(display):
    return "\n".join(text.get_text() for text in display.ax.get_legend().get_texts())


def assert_readable(display):
    """No text overlaps another or leaves the figure."""
    ax = display.ax
    display.figure.draw_without_rendering()
    shown = [ax.title, *ax.get_legend().get_texts(), *ax.texts]
    boxes = [
        (t.get_text(), t.get_window_extent())
        for t in shown
        if t.get_text() and not t.get_rotation()
    ]
    for (one, first), (other, second) in itertools.combinations(boxes, 2):
        assert not first.padded(-0.5).overlaps(second), (one, other)
    page = display.figure.bbox
    for text, box in boxes:
        assert page.contains(*box.p0) & page.contains(*box.p1), text


@pytest.fixture
def stock():
    return Problem([[0, 4, 7], [5, 0, 3], [8, 5, 0]], [[0.7, 0.3], [0.5, 0.5], [0.2, 0.8]])


def test_the_oil_figure_has_everything_in_its_place(oil):
    display = plot(oil, [[0.2, 0.8], {"dry": 0.2, "oil": 0.8}])
    assert as_set(drawn(display, "Lower boundary")) == as_set(OIL_BOUNDARY)
    assert as_set(drawn(display, "Admissible rule")) == as_set(OIL_BOUNDARY)
    assert as_set(drawn(display, "Dominated")) == as_set([(7, 7.6), (3.5, 9.6), (8.5, 4), (5, 6)])
    assert as_set(drawn(display, "Risk set")) == as_set([*OIL_BOUNDARY, (7, 7.6)])
    first, second = artists(display, "Supporting line")
    assert data(first) @ (0.2, 0.8) == pytest.approx(2.8)
    assert data(second) @ (0.8, 0.2) == pytest.approx(2.4)
    assert drawn(display, "Least favourable") @ (24, 35) == pytest.approx(261)
    assert drawn(display, "Minimax rule") == pytest.approx(261 / 59)
    assert drawn(display, "Minimax corner").max(axis=1) == pytest.approx(261 / 59)
    assert np.diff(drawn(display, "Equal in both")) == pytest.approx(0)
    assert labels(display)["d4"] == pytest.approx((3, 5.4))
    assert set(labels(display)) >= {f"d{number}" for number in range(1, 10)}
    assert "35/59 d4 + 24/59 d6" in legend(display)
    assert (display.ax.get_xlabel()[-3:], display.ax.get_ylabel()[-3:]) == ("oil", "dry")
    markers = {artists(display, name)[0].get_marker() for name in ("Admissible", "Dominated")}
    assert len(markers) == 2
    assert_readable(display)


def test_payoffs_are_drawn_as_payoffs():
    display = plot(Problem(payoff=[[8, 2, 1], [2, 8, 1]]), marks={"mine": [3, 4]})
    assert as_set(drawn(display, "Upper boundary")) == {(8, 2), (2, 8)}
    assert as_set(drawn(display, "Maximin rule")) == {(5, 5)}
    assert drawn(display, "Maximin corner").min(axis=1) == pytest.approx(5)
    assert as_set(drawn(display, "mine")) == {(3, 4)}
    assert display.ax.get_xlabel().startswith("Payoff")


def test_regret_and_swapped_axes(oil):
    display = plot(oil.regret(), states=["dry", "oil"], marks={"mine": "d4"})
    assert drawn(display, "Minimax regret rule") == pytest.approx(226 / 59)
    assert as_set(drawn(display, "mine")) == {(4.4, 3)}
    assert drawn(display, "Least favourable") @ (35, 24) == pytest.approx(226)


@settings(max_examples=12)
@given(reference.tables(states=(2, 2)))
def test_small_tables_agree_with_brute_force(tables):
    points = list(reference.risks(*tables).values())
    good = [point for point in points if reference.is_admissible(point, points)]
    display = plot(Problem(*tables), ["1/3", "2/3"])
    assert as_set(drawn(display, "Admissible rule")) == as_set(good)
    assert as_set(drawn(display, "Dominated rule")) == as_set(points) - as_set(good)
    least = min(x + 2 * y for x, y in points)
    assert drawn(display, "Supporting line") @ (1, 2) == pytest.approx(float(least))
    assert_readable(display)


@pytest.mark.parametrize("kind", ["profile", "envelope"])
def test_a_float_prior_on_an_exact_problem(oil, kind):
    weight = np.pi / 16
    marked = drawn(plot(oil, [weight, 1 - weight], kind), "Bayes for")[:, 1]
    assert marked == pytest.approx([10, 1] if kind == "profile" else [1 + 9 * weight])


def test_coincident_rules_share_a_label():
    assert labels(plot(Problem([[2, 2], [3, 3]], T))) == {"d1, d2, d3, d4": (2, 3)}


def test_flat_edges_show_every_bayes_and_minimax_rule():
    display = plot(Problem.from_risk_points([(1, 4), (6, 4), (3, 9)]), [0, 1])
    assert as_set(drawn(display, "Bayes for")) == {(1, 4), (6, 4)}
    assert as_set(drawn(display, "All minimax")) == {(1, 4), (4, 4)}


@pytest.mark.parametrize(
    ("shift", "unit", "note"),
    [(10**9, 1, "− 1,000,000,000"), (-(10**30), 1, "+ 1e+30"), (0, Fraction(1, 10**400), "1e−400")],
)
def test_shifts_and_scales_past_floats_are_stated_on_the_axis(shift, unit, note):
    display = plot(Problem([[shift, shift + unit], [shift + unit, shift]], T))
    assert drawn(display, "Minimax rule") == pytest.approx(3 / 11)
    assert note in display.ax.get_xlabel()


def test_a_crowded_set_names_only_admissible_rules():
    likelihood = [[0.1, 0.2, 0.3, 0.15, 0.25], [0.35, 0.3, 0.2, 0.1, 0.05]]
    problem = Problem([[0, 10, 5], [12, 1, 6]], likelihood)
    display = plot(problem, [0.3, 0.7])
    assert set(labels(display)) - {"minimax"} == {rule.name for rule in problem.admissible_rules()}
    assert_readable(display)


def test_many_observations_make_a_small_true_figure():
    edges = np.linspace(-7, 8, 200_001)
    table = np.diff([stats.norm.cdf(edges), stats.norm.cdf(edges - 1)])
    display = plot(Problem.testing(table / table.sum(axis=1, keepdims=True)))
    size, miss = drawn(display, "Lower boundary").T
    inner = (size > 1e-3) & (miss > 1e-3)
    assert stats.norm.isf(size[inner]) + stats.norm.isf(miss[inner]) == pytest.approx(1, abs=1e-3)
    area = shapely.Polygon(drawn(display, "Risk set")).area
    assert area == pytest.approx(2 * stats.norm.cdf(0.5**0.5) - 1, abs=1e-3)
    assert len(display.render("svg")) < 40_000


def test_a_long_exact_boundary_keeps_its_thin_tails():
    problem = Problem.testing(riskset.binomial(400, ["1/20", "19/20"]))
    assert as_set(drawn(plot(problem, minimax=False), "Lower boundary")) == {(0, 1), (0, 0), (1, 0)}


def test_the_level_on_the_risk_set_follows_the_costs():
    costly = Problem.testing(riskset.binomial(10, ["1/2", "3/4"]), costs=(4, 2))
    display = plot(costly, alpha=0.05)
    assert drawn(display, "Level")[:, 0] == pytest.approx(0.2)
    assert drawn(display, "Most powerful")[0] == pytest.approx((0.2, 2 * (1 - 649539 / 1310720)))
    assert "reject if x ≥ 9\nγ = 67/75 if x = 8" in legend(display)
    assert_readable(display)


def test_the_roc_view_is_size_against_power_whichever_state_is_null():
    problem = Problem.testing(riskset.binomial(10, ["3/4", "1/2"]), null=[1], costs=(4, 2))
    display = plot(problem, kind="roc", alpha=0.05)
    tails = stats.binom.sf(np.arange(-1, 11)[:, None], 10, [0.5, 0.75])
    assert as_set(drawn(display, "ROC convex hull")) == as_set(tails)
    assert drawn(display, "Most powerful")[0] == pytest.approx((0.05, 649539 / 1310720))
    assert labels(display)["x ≥ 7"] == pytest.approx(tails[7])


def test_a_classifier_has_rates_and_thresholds():
    problem = Problem.from_scores([0, 0, 1, 0, 1, 1], [1, 2, 3, 4, 5.123456789, 6])
    display = plot(problem, kind="roc", minimax=False)
    assert as_set(drawn(display, "ROC convex hull")) == as_set([(0, 2 / 3), (1 / 3, 1)])
    assert display.ax.get_xlabel() == "False positive rate"
    assert labels(display)["score ≥ 5.123…"] == pytest.approx((0, 2 / 3))


def test_the_power_function_is_in_order_of_the_states():
    chances = [0.7, 0.3, 0.5, 0.9]
    problem = Problem.testing(riskset.binomial(10, chances), null=[0.3, 0.5], states=chances)
    display = plot(problem, alpha=0.05, marks={"mine": lambda x: x >= 9})
    states = np.sort(chances)
    sure = stats.binom.sf(8, 10, states)
    power = sure + 67 / 75 * stats.binom.pmf(8, 10, states)
    assert drawn(display, "Uniformly most powerful") == pytest.approx(np.c_[states, power])
    assert drawn(display, "mine")[:, 1] == pytest.approx(sure)


def test_the_envelope_peaks_at_the_least_favourable_prior(oil):
    display = plot(oil, [0.2, 0.8], "envelope")
    priors, values = drawn(display, "Least Bayes risk").T
    grid = np.linspace(0, 1, 101)
    least = (np.array(OIL_BOUNDARY) @ [grid, 1 - grid]).min(axis=0)
    assert np.interp(grid, priors, values) == pytest.approx(least, abs=1e-3)
    assert drawn(display, "Least favourable")[0] == pytest.approx((24 / 59, 261 / 59))
    assert drawn(display, "Bayes for")[0] == pytest.approx((0.2, 2.8))
    assert len(artists(display, "Admissible")) + len(artists(display, "Dominated")) == 9
    assert_readable(display)


def test_rounding_in_the_tails_does_not_bend_a_continuous_envelope():
    display = plot(Problem.testing([stats.norm(0), stats.norm(1)]), kind="envelope")
    priors, values = drawn(display, "Least Bayes risk")[1:-1].T
    cut = 0.5 + np.log(priors / (1 - priors))
    least = priors * stats.norm.sf(cut) + (1 - priors) * stats.norm.cdf(cut - 1)
    assert values == pytest.approx(least, abs=1e-4)


def test_the_triangle_is_tiled_by_bayes_rules(stock):
    display = plot(stock, kind="simplex")
    risks = np.array([rule.risk for rule in stock.rules()], float)
    regions = {patch.get_label(): patch.get_xy() for patch in artists(display, "d")}
    assert sum(shapely.Polygon(ring).area for ring in regions.values()) == pytest.approx(3**0.5 / 4)
    for name, ring in regions.items():
        third = ring[:, 1] / (3**0.5 / 2)
        priors = np.array([1 - ring[:, 0] - third / 2, ring[:, 0] - third / 2, third])
        assert risks[int(name[1:]) - 1] @ priors == pytest.approx((risks @ priors).min(axis=0))
    assert set(labels(display)) == set(regions)
    assert_readable(display)


def test_a_face_with_admissible_corners_need_not_be_admissible():
    corners = [(0, 4, 4), (4, 0, 4), (4, 4, 0)]
    lidded = plot(Problem.from_risk_points([*corners, (2, 2, 2)]), kind="3d")
    assert len(drawn(lidded, "Admissible rule")) == 4
    assert len(artists(lidded, "Admissible edge")) == 3
    assert "Admissible face" not in legend(lidded)  # each holds a point such as (2, 2, 4)
    assert "Dominated face" in legend(lidded)
    assert "Admissible face" in legend(plot(Problem.from_risk_points(corners), kind="3d"))


def test_a_projection_judges_rules_on_every_state():
    points = {"a": (1, 1, 9), "b": (2, 2, 0), "c": (2, 2, 1), "e": (3, 1.5, 9)}
    display = plot(Problem.from_risk_points(points), states=[0, 1], minimax=False)
    assert as_set(drawn(display, "Admissible rule")) == {(1, 1), (2, 2)}
    assert set(labels(display)) == {"a", "b (c)", "e"}
    assert not artists(display, "Lower boundary")


def test_more_than_two_states_give_each_rule_across_the_states(examples):
    display = plot(riskset.load(examples / "bus.toml"))
    assert drawn(display, "Dominated") == pytest.approx(np.c_[[3, 6, 9, 12], [1.6, 1.2, 2, 4.4]])
    assert drawn(display, "Bayes for")[:, 1] == pytest.approx([0.4, 0.8, 2, 2.6])
    assert drawn(display, "Minimax rule")[:, 1] == pytest.approx(2)
    assert_readable(display)


def _random(m, n, k):
    random = np.random.default_rng(0)
    return Problem(random.random((m, k)), random.dirichlet(np.ones(n), m))


AWKWARD = {
    "one state": (lambda: Problem([[1, 2, 2, 5]]), ["profile"]),
    "fifty states": (lambda: _random(50, 10, 3), ["profile", "projection"]),
    "segment": (lambda: Problem([[5, 2], [2, 4]], [[0.6, 0.4]] * 2), ["risk_set", "envelope"]),
    "unequal": (lambda: Problem([[0, 1e7, 3e6], [0.002, 0, 0.0005]], T), ["risk_set"]),
    "thin tails": (lambda: Problem.testing(riskset.binomial(30, [0.5, 0.7])), ["roc", "envelope"]),
    "point in 3-D": (lambda: Problem([[1, 1]] * 3), ["3d", "simplex"]),
    "segment in 3-D": (lambda: Problem([[1, 2]] * 3), ["3d"]),
    "many rules": (lambda: _random(3, 12, 3), ["simplex", "3d"]),
    "many observations": (lambda: _random(3, 3000, 3), ["simplex"]),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_problems_stay_readable(name):
    make, kinds = AWKWARD[name]
    for kind in kinds:
        assert_readable(plot(make(), kind=kind))
