PYTHON ?= python3
BIN := .venv/bin
SOURCES := chinchon_cli protocol referee sample_bots tests examples

.PHONY: demo test test-compiled lint bench dev

# The demo's bots are this project's own, so it may run where the kernel has no sandbox.
demo: .venv/has-base
	rm -rf examples/demo.results
	$(BIN)/chinchon tournament examples/demo.yaml $$($(BIN)/python -c \
		'from chinchon_referee.bots.sandbox import why_unavailable as w; print("--no-sandbox" * bool(w()))')

test: .venv/has-test
	$(BIN)/pytest -n auto --dist worksteal -q

# The same tests, on the optional compiled build.
test-compiled:
	$(PYTHON) -m venv .venv/compiled
	HATCH_BUILD_HOOKS_ENABLE=1 .venv/compiled/bin/pip install --quiet '.[test]'
	.venv/compiled/bin/pytest -n auto --dist worksteal -q

lint: .venv/has-dev
	$(BIN)/ruff check $(SOURCES)
	$(BIN)/ruff format --check $(SOURCES)
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-dev
	$(BIN)/python -m tests.benchmarks.everything

dev: .venv/has-dev

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/has-base: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
