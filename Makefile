PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test lint docs install

demo: .venv/roshambo.stamp
	$(BIN)/throwdown train quick --against roshambo --brief

test: .venv/dev.stamp
	$(BIN)/pytest --numprocesses 2 --dist loadfile -q

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/dev.stamp
	$(BIN)/python docs/reference.py
	$(BIN)/sphinx-build --quiet --fail-on-warning docs build/docs
	$(BIN)/python docs/check_site.py build/docs

install: .venv/roshambo.stamp

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/roshambo.stamp: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[roshambo,onnx]'
	touch $@

.venv/dev.stamp: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[roshambo,axelrod,ray,onnx,native,docs,dev]'
	touch $@ .venv/roshambo.stamp
