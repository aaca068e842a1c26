# Each target sets up what it needs in .venv. Another interpreter: make PYTHON=python3.12 demo
PYTHON ?= $(if $(filter Windows_NT,$(OS)),py,python3)
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: study demo test test-slow lint lint-scripts

study: .venv/installed
	@$(BIN)/bayeslab study

demo: .venv/installed
	@$(BIN)/bayeslab demo

test: .venv/installed-dev
	$(BIN)/python -m pytest -n 2 --dist loadfile -m "not slow"

test-slow: .venv/installed-dev
	$(BIN)/python -m pytest -n 2 --dist loadfile -m slow

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The pages' scripts. Only this target needs Node.
lint-scripts:
	npx --yes @biomejs/biome@2.6.11 ci --error-on-warnings

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c "import sys; sys.exit('bayeslab needs Python 3.11 or later: name one with PYTHON=...' if sys.version_info < (3, 11) else 0)"
	@echo "Installing into .venv. This takes a minute or two, once."
	@$(PYTHON) -m venv .venv
	@$(INSTALL) -e .
	@echo done > $@

.venv/installed-dev: .venv/installed
	@echo "Installing the test tools."
	@$(INSTALL) -e ".[dev]"
	@echo done > $@
