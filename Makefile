PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test

demo: $(VENV)/.core
	@# The patches are branches of a temporary repository, which is removed afterwards.
	repository=$$(examples/cart/make-repo) && trap 'rm -rf "$$repository"' EXIT && cd "$$repository" && \
	    "$(abspath $(BIN))/samewise" check --git main agent-1 agent-2 agent-3
	@echo
	$(BIN)/samewise check examples/merge_intervals/samples --prompt examples/merge_intervals/prompt.txt
	@echo
	@# Exit status 1 is the verdict "abstain", which is what this example is for.
	$(BIN)/samewise check examples/median/samples --prompt examples/median/prompt.txt --no-ask; test $$? -eq 1

test: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -m compileall -q src
	touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q src
	touch $@ $(VENV)/.core
