PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
BENCH := .venv-bench/bin

.PHONY: html serve preview lab test test-all test-quick lint experiments bench clean

html: .venv/.book
	@PYTHONPATH=book/_ext $(BIN)/python -m book_site.freshness . _build/html || \
	$(BIN)/jupyter-book build . --warningiserror --nitpick --keep-going

serve: html
	$(BIN)/python -u -m http.server $(PORT) --bind 127.0.0.1 --directory _build/html

# One page in seconds, for writing: make preview PAGE=book/04-priors.md
preview: .venv/.book
	PYTHONPATH=book/_ext $(BIN)/python -m book_site.preview $(PAGE)

# --allow-root is for containers, where root is often the only user.
NOTEBOOKS = notebooks
lab: .venv/.book
	PYTHONPATH=book/_ext $(BIN)/python -m book_notebooks "$(NOTEBOOKS)"
	$(BIN)/jupyter-lab --ip=127.0.0.1 --allow-root --notebook-dir="$(NOTEBOOKS)" $(LAB_FLAGS)

# Two workers with one BLAS thread each, which is what a small CI machine has room for.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2
IN_GROUPS := --dist loadgroup --no-loadscope-reorder

# For some tests only: make test PYTEST_FLAGS="tests/gp -x"
test: .venv/.dev
	$(PYTEST) $(IN_GROUPS) -m "not exhaustive" $(PYTEST_FLAGS)

# With the costliest checks on every page and figure, and not only on a sample.
test-all: .venv/.dev
	$(PYTEST) $(IN_GROUPS) $(PYTEST_FLAGS)

# The mathematics alone, with no build and no browser.
test-quick: .venv/.dev
	$(PYTEST) -m "not slow" $(addprefix tests/,kernels gp fitting optimizer space)

lint: .venv/.dev node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npx eslint .

experiments: .venv/.book
	$(BIN)/python -m experiments.run_study

# Each benchmarks/NAME.py is a target, bench-NAME. `make -k bench` goes on past a failure.
BESIDE_PEERS := $(addprefix bench-,fitting large_fits optimisation mixed bbob default_change \
	listings at_work surprises)
IN_PYTHON := $(addprefix bench-,calls emulation effects limits real_tables build)
OF_FIGURES := $(addprefix bench-,redraw playground)
OF_THE_SITE := $(addprefix bench-,site page_calls cells tasks sliders your_table)
BENCHMARKS := $(BESIDE_PEERS) $(IN_PYTHON) $(OF_FIGURES) $(OF_THE_SITE)
.PHONY: $(BENCHMARKS)
.NOTPARALLEL: # a benchmark needs the machine to itself

bench: $(BENCHMARKS)

$(BESIDE_PEERS): .venv-bench/.installed
$(BESIDE_PEERS): BIN := $(BENCH)
$(IN_PYTHON) $(OF_FIGURES) $(OF_THE_SITE): .venv/.dev
$(OF_THE_SITE): html
# With the laboratories' files too: make bench BENCH_TABLES="--data FOLDER"
bench-real_tables: BENCH_FLAGS := --subsets 6 $(BENCH_TABLES)

$(BENCHMARKS): bench-%:
	@printf '\n## %s\n' $*; start=$$(date +%s); \
	TQDM_DISABLE=1 PYTHONPATH=book/_ext $(BIN)/python -m benchmarks.$* $(BENCH_FLAGS); status=$$?; \
	printf '\n%s took %s s.\n' $* $$(($$(date +%s) - start)); exit $$status

clean:
	rm -rf _build

.venv/.book: requirements.txt pyproject.toml
	$(PYTHON) -c "import sys; sys.exit(None if (3, 11) <= sys.version_info < (3, 15) else 'Python 3.11 to 3.14 is needed: make PYTHON=/path/to/python3.11')"
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt -e .
	touch $@

.venv/.dev: .venv/.book requirements-dev.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@

.venv-bench/.installed: benchmarks/requirements.txt
	$(PYTHON) -m venv .venv-bench
	$(BENCH)/pip install --quiet -r benchmarks/requirements.txt -e .
	touch $@

node_modules/.installed: package.json
	npm install --no-package-lock --no-audit --no-fund
	touch $@
