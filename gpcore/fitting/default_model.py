"""The model that `fit` and `Optimizer` use when no recipe is named, as chapter 13 states it."""

from dataclasses import dataclass

from gpcore.kernels import RBF, Kernel, Matern
from gpcore.priors import Gamma


@dataclass(frozen=True)
class DefaultModel:
    """Its numbers, chosen on the tuning half of benchmarks/real_tables.py.

    The priors on logarithms are logistic, whose long tails reach any spacing of the runs.
    """

    # One for simulators, which are smooth, and one for experiments, which seldom are.
    kernels: tuple[Kernel, ...] = (RBF(), Matern(nu=2.5))
    # The logarithms' strengths λ, from a bend that hardly shows to one that suits six decades.
    rungs: tuple[float, ...] = tuple(1 + 1.5 * k for k in range(9))
    margin: float = 0.35  # of the logarithm: new results fall a little beyond the old
    furthest: float = 4.0  # ranges of y: no growth is trusted to stay exponential for longer
    # The lengthscales' geometric mean about the runs' range times √d, where runs still correlate.
    typical_deviation: float = 1.0
    # Each about that mean. A few runs cannot tell the inputs apart, so they share what they know.
    lengthscale_deviation: float = 0.6
    # Centre and scale: wide, since a smooth trend needs a variance far above the data's own.
    signal_variance: tuple[float, float] = (0.5, 1.5)
    # None: exponential with mean 1, for with several inputs a perfect fit is no sign of no noise.
    lack_of_fit: Gamma | None = None
    # With fewer, a few runs on one curve are such a sign, so the prior's shape is (d / this)².
    several_inputs: int = 3
    least_noise: float = 1e-8  # below it, rounding spoils the Cholesky factor
    copies: float = 1e4  # replicates that vary this many times less than the lack of fit may be
    least_weight: float = 0.02  # of the heaviest's: a lighter component is not worth its time
    n_draws: int = 48  # in all, at most: more change the bands by less than the data can show
    large_table: int = 500  # designs: with more, the mode can stand for the narrow posterior
    first_noise: float = 0.1  # of what is unexplained: from here a search reaches none, or all
    tolerance: float = 1e-2  # nats gained by a step, far less than the draws vary by
    stands_out: float = 6.0  # times the other runs' errors, which Gaussian noise hardly reaches
    large_miss: float = 2.0  # and times their spread, since on exact data any error is unusual
    rows_for_a_suspect: int = 8  # more than a few do not stand out
    # The optimiser's one more scale, for the side of y that is bad: 1 to minimise, -1 to maximise.
    bad_side: float = 0.0
    ranks_must_gain: float = 2.0  # on noisy results: a factor of the score that chance seldom gives


DEFAULT_MODEL = DefaultModel()
NEARLY_EXACT = 1e-2  # a noise variance, as a fraction of the results' own
