PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

# The question reaches the command through the environment, unexpanded, so that quotes and $ stay text.
unexport Q
export QUESTION := $(value Q)

.PHONY: ask install lint test tui serve index

ask: index
	@$(BIN)/studybot ask -- "$$QUESTION"

tui serve: index
	@$(BIN)/studybot $@

index: $(INSTALLED)
	@$(BIN)/studybot index >&2

test: $(INSTALLED)
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-cache

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@echo "Installing Studybot into .venv; the first time takes a few minutes." >&2
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]" >&2
	@touch $@
