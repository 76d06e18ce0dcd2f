"""Learning the hyperparameters from data: chapters 7, 10, 13 and 14.

log_posterior   7, 10   the log marginal likelihood plus the log prior
map             7, 10   its maximum, by L-BFGS-B: `fit_map`
starts, refit   7, 11   where the maximisation starts, since there are many local maxima
sampler         14      draws from the posterior, by Hamiltonian Monte Carlo
data, scaling   13      the runs, checked, and mapped to the model's units
transforms      13      scales for the target
designs         13      replicates: pure error and lack of fit
default_model   13      the numbers of the model that is fitted when no recipe is named
components      13      one scale and kernel of it, and its weight
ladder          13      their priors, and the search among them
mixtures        13      their average's moments and quantiles
outliers        13      results that stand out
estimate        13      `fit`, which joins these
model, averaged 13      `Fit`, the result: for a recipe, and for the default
"""

from gpcore.fitting.estimate import fit
from gpcore.fitting.model import Fit

__all__ = ["Fit", "fit"]
