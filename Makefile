PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench screenshot

run: .venv/.run  ## Open the gallery, or FILE=...
	@$(BIN)/bindscope $(FILE)

test: .venv/.dev
	$(BIN)/pytest -n 2

lint: .venv/.dev build/lint/bindscope
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	PYTHONPATH=build/lint $(BIN)/lint-imports

bench: .venv/.dev  ## All rows, or ROWS="check first-frame"
	$(BIN)/python tests/benchmarks/run.py $(ROWS)

screenshot: .venv/.dev
	$(BIN)/python docs/screenshot.py

# mypy and import-linter need a folder with the package's name, whatever the checkout is called.
build/lint/bindscope:
	mkdir -p $@
	ln -s $(addprefix ../../../,__init__.py py.typed app compiler samples themes) $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[dev]'
	@touch $@ .venv/.run
