PYTHON ?= python3
VENV ?= .venv
INSTALL = $(VENV)/bin/pip install --quiet --constraint constraints.txt --editable

.PHONY: run test lint

run: $(VENV)/.installed
	$(VENV)/bin/lit-hrl fit -c quickstart -c planner

test: $(VENV)/.installed-dev
	$(VENV)/bin/pytest --numprocesses auto --maxprocesses 4

lint: $(VENV)/.installed-dev
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

$(VENV)/bin/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: setup.cfg constraints.txt | $(VENV)/bin/pip
	$(INSTALL) .
	touch $@

$(VENV)/.installed-dev: setup.cfg constraints.txt | $(VENV)/bin/pip
	$(INSTALL) '.[dev]'
	touch $@ $(VENV)/.installed
