# Words that readers search for, under the section that answers them in other words.
# Search puts that section first.
book/index:
  how-to-read-this-book: [prerequisites]
book/01-gaussians:
  drawing-samples: [Cholesky decomposition]
book/03-kernel-trick:
  gaussian-processes: [covariance function]
book/04-priors:
  what-the-lengthscale-measures: [bandwidth, correlation length]
book/07-marginal-likelihood:
  maximising-the-marginal-likelihood: [NLL, negative log likelihood, training]
  carbon-dioxide-at-mauna-loa: [time series, seasonality]
  a-forecast: [extrapolation]
book/13-your-experiments:
  your-own-experiments: [design of experiments, DoE, response surface]
  the-scale-of-the-target: [log transform, warping]
  which-inputs-matter: [feature importance, feature selection, sensitivity analysis]
  choose-the-next-runs: [parallel]
book/reference/install:
  for-your-own-script: [install, pip install, installation, setup, venv, conda, import gpcore]
  the-chapters-as-notebooks: [Jupyter, ipynb, Colab]
book/reference/libraries:
  gpytorch: [PyTorch]
  optuna: [hyperparameter tuning]
book/reference/tables:
  say-what-you-can-set: [categorical, discrete, factor levels]
  read-your-file: [Excel, xlsx, Google Sheets, missing values]
book/reference/teaching:
  in-the-lecture: [slides, projector, presentation]
  for-homework: [grading, quiz]
book/reference/troubleshooting:
  a-row-stands-out: [outlier]
