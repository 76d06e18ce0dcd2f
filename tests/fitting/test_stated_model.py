"""Chapter 13's table, built with NumPy and SciPy alone from its own numbers, is `fit`'s model."""

import re
from functools import cache, cached_property, partial
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, special, stats

from gpcore import fit

PAGE = (Path(__file__).parents[2] / "book" / "13-your-experiments.md").read_text(encoding="utf-8")
ROWS = dict(re.findall(r"^\| ([A-Z][\w ]+) \| (.*) \|$", PAGE.split("(default-model)=")[1], re.M))


def numbers(row):
    return [float(n) for n in re.findall(r"\d+(?:\.\d+)?", ROWS[row].replace(",000", "000"))]


_, _, FIRST, LAST, STEP, _, _ = numbers("Scales")  # the others are the formula's 1s, and t's ends
SHORT, FURTHEST, MARGIN = numbers("Beyond the results")
MEAN_AT, MEAN_SCALE, _, OWN_SCALE = numbers("Lengthscales")
SEVERAL, MOST_SHAPE, POWER, RATE, COPIES = numbers("Lack of fit")
ENOUGH, _, _, EIGHT, LEAST = numbers("Weights")
KERNELS = {
    "RBF": lambda r: np.exp(-(r**2) / 2),
    "Matérn 5/2": lambda r: (1 + 5**0.5 * r + 5 * r**2 / 3) * np.exp(-(5**0.5) * r),
}
LEVELS = np.c_[[0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975]]
QUANTILES = stats.norm.ppf((np.arange(1000) + 0.5) / 1000)

rng = np.random.default_rng(0)
DESIGNS, DESIGN = rng.uniform([20, 0], [80, 5], (12, 2)), np.r_[0:12, 0, 0, 1, 2]
X, COUNT = DESIGNS[DESIGN], np.bincount(DESIGN)
Y = np.exp(np.sin(X[:, 0] / 20) + X[:, 1] / 4 + rng.normal(0, 0.12, 16))
NEW = np.vstack([rng.uniform([20, 0], [80, 5], (4, 2)), DESIGNS[:1]])
POINTS = np.vstack([DESIGNS, NEW]) / np.ptp(X, axis=0) / np.sqrt(2)


def scale(strength):
    """The standardised results, and the way back."""
    end, other = (Y.min(), Y.max())[:: -1 if strength < 0 else 1]
    k = np.expm1(abs(strength)) or 1e-9
    z = np.log1p(k * (Y - end) / (other - end))

    def back(scaled, sure, ratio=1):
        v, sure = (z.mean() + z.std(ddof=1) * each for each in (scaled, sure))
        top = np.clip(sure, np.log1p(k), np.log1p(k * FURTHEST)) + MARGIN
        t = np.expm1(np.minimum(v, top)) / k + np.maximum(v - top, 0) / np.log1p(k)
        return end + (other - end) * (ratio * t + (ratio - 1) / k)

    return stats.zscore(z, ddof=1), back


class Stated:
    def __init__(self, strength, kernel):
        z, self.back = scale(strength)
        self.kernel, self.means = kernel, np.bincount(DESIGN, z) / COUNT
        self.pure = np.sum((z - self.means[DESIGN]) ** 2) / (16 - 12 + numbers("Pure error")[0])
        found = optimize.minimize(self.loss, [0, 0, 0, -3], method="BFGS")
        self.mode, h = found.x, 0.05 * np.eye(4)
        curvature = [
            [
                sum(s * t * self.loss(self.mode + s * a + t * b) for s in (1, -1) for t in (1, -1))
                for a in h
            ]
            for b in h
        ]
        self.covariance = np.linalg.inv(np.array(curvature) / 0.01)

    def matrices(self, u):
        """The covariance of the function at all points, and that of the designs' means."""
        gaps = POINTS[:, None] - POINTS
        K = np.exp(u[2]) * self.kernel(np.linalg.norm(gaps / np.exp(u[:2]), axis=2)) + 1e4
        A = K[:12, :12] + np.diag(np.exp(u[3]) + self.pure / COUNT)
        shared = ~gaps.any(axis=2)[:, :12] & (COUNT > 1)
        return K[:, :12] + shared * min(np.exp(u[3]), COPIES * self.pure), K[0, 0], A

    def loss(self, u):
        A, shape = self.matrices(u)[2], min(2 / SEVERAL, MOST_SHAPE) ** POWER
        prior = stats.logistic.logpdf(
            [u[:2].mean(), u[0] - u[:2].mean(), u[1] - u[:2].mean(), u[2]],
            [MEAN_AT, 0, 0, numbers("Signal variance")[0]],
            [MEAN_SCALE, OWN_SCALE, OWN_SCALE, numbers("Signal variance")[1]],
        )
        misfit = self.means @ np.linalg.solve(A, self.means) + np.linalg.slogdet(A).logabsdet
        return misfit / 2 - prior.sum() - shape * u[3] + RATE * np.exp(u[3])

    def new_runs(self, draws):
        """Equally likely results of a new run at each point, and the ratio that unbiases them."""
        values, sure = [], []
        for u in draws:
            cross, prior, A = self.matrices(u)
            mean = cross @ np.linalg.solve(A, self.means)
            variance = prior - np.vecdot(cross, np.linalg.solve(A, cross.T).T)
            values.append(mean + np.sqrt(variance + np.exp(u[3]) + self.pure) * QUANTILES[:, None])
            sure.append(mean - SHORT * np.sqrt(variance.clip(0)))
        back = partial(self.back, np.vstack(values), np.mean(sure, axis=0))
        weight = 1 / (np.exp(self.mode[3]) + self.pure / COUNT)
        once, twice = (weight @ back(ratio)[:, :12].mean(0) for ratio in (1, 2))
        ratio = 1 + (weight @ (np.bincount(DESIGN, Y) / COUNT) - once) / (twice - once)
        return back(ratio)[:, 12:], ratio

    @cached_property
    def scores(self):
        """Each row's left-out score, and the repeats' own."""

        def score(mean, variance, ratio=1):
            mean, std = mean[DESIGN], np.sqrt(variance)[DESIGN]
            miss = Y - self.back(mean + std * stats.norm.ppf(LEVELS), mean - SHORT * std, ratio)
            return np.maximum(LEVELS * miss, (LEVELS - 1) * miss).sum(axis=0)

        inverse = np.linalg.inv(self.matrices(self.mode)[2])
        mean = self.means - inverse @ self.means / inverse.diagonal()
        variance = 1 / inverse.diagonal() + self.pure * (1 - 1 / COUNT)
        within = (1 - 1 / COUNT[DESIGN]) @ score(self.means, np.full(12, self.pure))
        return score(mean, variance, self.new_runs([self.mode])[1]), within

    def log_w(self, times=1):
        """With each design counted so many times."""
        (s, within), share, a = self.scores, 1 / COUNT[DESIGN], np.abs(Y - np.median(Y))
        m, share = (share @ a) ** 2 / (share @ a**2), share * (times * np.ones(12))[DESIGN]
        return -m * np.log(share @ s) - (1 - m / 12) * share @ np.log(s) - 4 * np.log(within)


@cache
def components():
    each = []
    for kernel in (kernel for name, kernel in KERNELS.items() if name in ROWS["Kernels"]):
        each.append(plain := Stated(0, kernel))
        for way in (1, -1):
            best = plain.log_w()
            for strength in np.arange(FIRST, LAST + STEP / 2, STEP):
                each.append(Stated(way * strength, kernel))
                if each[-1].log_w() < (best := max(best, each[-1].log_w())) + np.log(ENOUGH):
                    break
    logs = np.array([c.log_w() for c in each])
    # The infinitesimal jackknife, against the average of the models.
    slopes = np.array(
        [[(c.log_w(1 + h) - c.log_w()) / 1e-6 for h in 1e-6 * np.eye(12)] for c in each]
    )
    error = np.sqrt(12) * (slopes - special.softmax(logs) @ slopes).std(axis=1)
    weights = (np.exp((logs - logs.max()) / np.sqrt(1 + np.pi * error**2 / EIGHT)) - LEAST).clip(0)
    return [(w / weights.sum(), c) for w, c in zip(weights, each, strict=True) if w]


@pytest.mark.parametrize(("average", "tolerance"), [(False, 0.03), (None, 0.15)])
@pytest.mark.slow
def test_the_page_states_the_model_that_fit_uses(average, tolerance):
    rng, values, weights = np.random.default_rng(0), [], []
    for weight, c in components():
        draws = [c.mode] if average is False else rng.multivariate_normal(c.mode, c.covariance, 60)
        values.append(c.new_runs(draws)[0])
        weights += [weight] * len(values[-1])
    expected = np.quantile(np.vstack(values), [0.1, 0.9], 0, weights=weights, method="inverted_cdf")
    fitted = fit(X, Y, average=average)
    p = fitted.predict(NEW, noisy=True)
    assert len(components()) > 2
    assert_allclose((p.interval(0.8) - expected) / p.std, 0, atol=tolerance)
    assert_allclose((p.mean - np.average(np.vstack(values), 0, weights)) / p.std, 0, atol=tolerance)
