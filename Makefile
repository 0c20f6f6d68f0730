PYTHON ?= python3
BIN := .venv/bin
RUNNABLE := .venv/runnable
INSTALLED := .venv/installed

# The question reaches the command through the environment, unexpanded, so that quotes and $ stay text.
unexport Q
export QUESTION := $(value Q)

.PHONY: ask install lint test test-large test-lowest test-newest tui serve index

ask: index
	@$(BIN)/studybot ask -- "$$QUESTION"

tui serve: index
	@$(BIN)/studybot $@

index: $(RUNNABLE)
	@$(BIN)/studybot index >&2

test: $(INSTALLED)
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

# A few minutes with the default decoder, which it downloads. CI leaves these out.
test-large: $(INSTALLED)
	$(BIN)/pytest -m large tests/large

# The tests that need no model, at each end of the versions that pyproject.toml allows. These need uv.
test-lowest: RESOLUTION := lowest-direct
test-lowest: OTHER_PYTHON ?= 3.11
test-newest: RESOLUTION := highest
test-newest: OTHER_PYTHON ?= 3.14
test-lowest test-newest:
	uv venv --quiet --clear --python $(OTHER_PYTHON) build/$@
	uv pip compile --quiet --python build/$@ --torch-backend cpu --resolution $(RESOLUTION) pyproject.toml \
		--extra export --extra ocr --extra postgres --extra recordings --extra training > build/$@/versions.txt
	uv pip install --quiet --python build/$@ --torch-backend cpu --constraint build/$@/versions.txt --editable ".[dev]"
	OMP_NUM_THREADS=1 build/$@/bin/python -m pytest -p tests.without_models -rfE $(TESTS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-cache

install: $(INSTALLED)

# Answering needs none of the extras or the development tools.
# An older system may have no wheel of a library's latest release, and pip would try to compile that.
$(INSTALLED): EXTRAS := [dev]
$(RUNNABLE) $(INSTALLED): pyproject.toml constraints.txt studybot/decoder/avx2.c
	@echo "Installing Studybot into .venv; the first time takes a few minutes." >&2
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --prefer-binary --constraint constraints.txt --editable ".$(EXTRAS)" >&2
	@touch $@ $(RUNNABLE)
