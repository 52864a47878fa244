# The Python that .python-version names, for which every library has a build, or else the default.
PYTHON ?= $(shell pinned=python$$(cat .python-version); $$pinned -V > /dev/null 2>&1 && echo $$pinned || echo python3)
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable

.PHONY: demo test test-heavy lint bench install

demo: install
	$(BIN)/toposcope run examples/corpus --out out/demo

test: install
	$(BIN)/pytest -q

test-heavy: $(VENV)/with-dev
	$(BIN)/pytest -q -m heavy

lint: $(VENV)/with-dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy
	npm run --silent lint

bench: $(VENV)/with-bench
	@for script in benchmarks/bench_*.py; do echo "== $$script"; $(BIN)/python $$script || failed="$$failed $$script"; done; \
	test -z "$$failed" || { echo "Failed:$$failed. docs/performance.md says what each peer needs."; exit 1; }

install: $(VENV)/with-test

# The tools that check the atlas's page. Nothing else needs Node.js.
node_modules: package-lock.json
	npm ci --no-audit --no-fund
	@touch $@

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14) and "toposcope needs Python 3.14 or later: try make PYTHON=/path/to/python3.14")'
	$(PYTHON) -m venv $(VENV)

# Java is installed only where the system has none that will do.
$(VENV)/with-%: pyproject.toml setup.py | $(BIN)/python
	$(INSTALL) '.[$*]'
	@$(BIN)/python -c 'from toposcope.spark.java import find_java; find_java()' 2> /dev/null || $(INSTALL) '.[java]'
	@touch $@
