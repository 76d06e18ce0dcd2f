format: jb-book
root: book/index
defaults:
  titlesonly: false
parts:
  - caption: I. From weights to functions
    numbered: 1
    chapters:
      - file: book/01-gaussians
      - file: book/02-linear-regression
      - file: book/03-kernel-trick
      - file: book/04-priors
  - caption: II. Learning from data
    numbered: 1
    chapters:
      - file: book/05-noise-free
      - file: book/06-noise
      - file: book/07-marginal-likelihood
  - caption: III. Complexity and dimension
    numbered: 1
    chapters:
      - file: book/08-information-gain
      - file: book/09-dimension
      - file: book/10-map
  - caption: IV. Optimisation
    numbered: 1
    chapters:
      - file: book/11-expected-improvement
      - file: book/12-forty-dimensions
      - file: book/13-your-experiments
  - caption: V. Going further
    numbered: 1
    chapters:
      - file: book/14-uncertain-lengthscale
      - file: book/15-other-acquisitions
      - file: book/16-spectrum
  - caption: Bring your own
    chapters:
      - file: book/playground
      - file: book/your-table
  - caption: Reference
    chapters:
      - file: book/reference/progress
      - file: book/reference/refresher
      - file: book/reference/install
      - file: book/reference/tables
      - file: book/reference/teaching
      - file: book/reference/class
      - file: book/reference/notation
      - file: book/reference/libraries
      - file: book/reference/troubleshooting
      - file: book/reference/api
      - file: book/reference/bibliography
      - file: book/reference/licences
