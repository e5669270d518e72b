PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-cluster lint format schema

run: .venv/installed
	$(BIN)/corpusmill run

test: lint
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest --numprocesses auto --dist loadfile --no-loadscope-reorder

test-cluster: .venv/installed-dev
	tests/cluster/with_slurm.sh $(BIN)/pytest tests/cluster/test_slurm.py

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/lint-imports
	$(BIN)/mypy

format: .venv/installed-dev
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .
	$(BIN)/snakefmt Snakefile workflow

schema: .venv/installed
	$(BIN)/python -m corpusmill.study_config.schema > config/schema.json

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("corpusmill needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing corpusmill into .venv; this takes a minute or two, once."
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@
