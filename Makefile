PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo check windows

demo: .venv/product
	$(BIN)/outburst demo

check: .venv/tools
	$(BIN)/python hatch_build.py
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n auto --dist worksteal

windows:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv markdown-it-py
	$(BIN)/python windows/build.py

.venv/product: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/tools: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/product
