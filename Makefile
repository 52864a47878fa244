PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Spark runs on Java 17 or 21. Where the system has neither, one is installed with the package.
JAVA_EXTRA := $(shell "$${JAVA_HOME:+$$JAVA_HOME/bin/}java" -version 2>&1 | grep -Eq 'version "(17|21)[."]' || echo ,java)

.PHONY: demo test test-heavy lint bench install

demo: install
	$(BIN)/toposcope run examples/corpus --out out/demo

test: install
	$(BIN)/pytest -q

test-heavy: $(VENV)/with-dev
	$(BIN)/pytest -q -m heavy

lint: $(VENV)/with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(VENV)/with-bench
	@for script in benchmarks/bench_*.py; do echo "== $$script"; $(BIN)/python $$script || failed="$$failed $$script"; done; \
	test -z "$$failed" || { echo "Failed:$$failed. docs/performance.md says what each peer needs."; exit 1; }

install: $(VENV)/with-test

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "toposcope needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/with-%: pyproject.toml setup.py | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*$(JAVA_EXTRA)]'
	@touch $@
