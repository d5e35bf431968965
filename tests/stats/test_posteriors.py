import numpy as np
import pytest
from pytest import approx
from scipy.integrate import quad
from scipy.special import betainc, betaincinv
from scipy.stats import beta, norm

import stats


def test_the_prior_decides():
    for prior, chance in (((1, 1), 0.632), ((0.5, 0.5), 0.742)):
        result = stats.beta_posterior(461, 1172, 0, 1, prior=prior)
        assert 1 - result.chance_b_better == approx(chance, abs=5e-4)
        assert "prior decides" in result.notes[0]


def test_losses_and_direction():
    up = stats.beta_posterior(100, 1000, 120, 1000)
    assert (up.chance_b_better, up.loss_b * 100, up.loss_a * 100) == approx(
        (0.923, 0.048, 2.044), abs=5e-4
    )
    assert not up.notes
    down = stats.beta_posterior(100, 1000, 120, 1000, higher_is_better=False)
    assert (down.chance_b_better, down.loss_a, down.loss_b) == approx(
        (1 - up.chance_b_better, up.loss_b, up.loss_a)
    )
    assert (down.low, down.median, down.high) == (up.low, up.median, up.high)


@pytest.mark.filterwarnings("ignore::scipy.integrate.IntegrationWarning")
@pytest.mark.parametrize("prior", [(1, 1), (0.5, 0.5)])
@pytest.mark.parametrize(
    "counts",
    [(100, 1000, 120, 1000), (0, 0, 0, 0), (0, 10, 3, 12), (10, 10, 7, 7), (461, 1172, 0, 1),
     (1, 1, 990, 1000), (660_000, 10**6, 661_000, 10**6), (2, 10**6, 9, 10**5)],
)  # fmt: skip
def test_beta_matches_adaptive_quadrature_to_six_digits(counts, prior):
    yes_a, n_a, yes_b, n_b = counts
    a = prior[0] + yes_a, prior[1] + n_a - yes_a
    b = prior[0] + yes_b, prior[1] + n_b - yes_b

    def below(times):
        breaks = betainc(*a, np.minimum(betaincinv(*b, [1e-9, 0.01, 0.5, 0.99, 1]) / times, 1))
        at = lambda u: betainc(*b, min(times * betaincinv(*a, u), 1))  # noqa: E731
        return quad(at, 0, 1, points=breaks, epsabs=1e-10, limit=200)[0]

    result = stats.beta_posterior(*counts, prior=prior)
    assert result.chance_b_better == approx(1 - below(1), abs=1e-6)
    shares = [below(1 + lift) for lift in (result.low, result.median, result.high)]
    assert shares == approx([0.025, 0.5, 0.975], abs=1e-6)
    edges = np.sort(
        [*beta.ppf([1e-12, 0.5, 1 - 1e-12], *a), *beta.ppf([1e-12, 0.5, 1 - 1e-12], *b)]
    )
    loss = quad(lambda p: betainc(*b, p) * (1 - betainc(*a, p)), 0, 1, points=edges, epsabs=1e-14)
    assert result.loss_b == approx(loss[0], rel=1e-5, abs=1e-11)


@pytest.mark.parametrize("counts", [(100, 1000, 120, 1000), (120, 1000, 30, 200)])
def test_the_density_holds_95_percent_inside_the_interval(counts):
    result = stats.beta_posterior(*counts)
    lifts = np.linspace(result.low, result.high, 2001)
    assert np.trapezoid(result.density(lifts), lifts) == approx(0.95, abs=1e-5)


@pytest.mark.parametrize(
    "counts", [(11, 10, 1, 10), (-1, 10, 1, 10), (0.5, 10, 1, 10), (1, np.nan, 1, 2)]
)
def test_impossible_counts_are_refused(counts):
    with pytest.raises(stats.StatsError, match=r"^A"):
        stats.beta_posterior(*counts)


def test_normal_posterior_matches_bayes_rule_on_a_grid():
    x = np.linspace(-10, 10, 200_001)
    weights = norm.pdf(x, 0.5, 1.5) * norm.pdf(2, x, 1.2)
    weights /= weights.sum()
    result = stats.normal_posterior(2, 1.2, prior_mean=0.5, prior_sd=1.5)
    assert result.chance_b_better == approx(weights[x > 0].sum(), abs=1e-4)
    assert (result.loss_a, result.loss_b) == approx((weights @ x.clip(0), weights @ (-x).clip(0)))
    assert result.low == approx(x[np.searchsorted(weights.cumsum(), 0.025)], abs=1e-3)
    assert result.density(x) == approx(weights / 1e-4, abs=1e-9)
    assert "contradict" in stats.normal_posterior(1.18, 0.22, prior_sd=0.01).notes[0]


def test_a_posterior_does_not_make_peeking_free():
    line = stats.line_for_chance(0.95)
    assert stats.Boundary.from_line(1, line, sides=1).spent[-1] == approx(0.05)
    assert stats.Boundary.from_line(14, line, sides=1).spent[-1] == approx(0.1925, abs=5e-5)
    z = stats.line_for_loss(0.01, [0.4])[0]
    assert stats.normal_posterior(z * 0.4, 0.4).loss_b == approx(0.01)
