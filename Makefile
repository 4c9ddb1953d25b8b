PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint bench soak completions

demo:
	$(PYTHON) -m venv .demo-venv
	.demo-venv/bin/pip install --quiet . pytest
	@.demo-venv/bin/python examples/demo.py

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

test: $(VENV)/installed
	$(BIN)/pytest --numprocesses auto --dist worksteal $(ARGS)

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python .ci/check_imports.py

bench: $(VENV)/installed
	$(BIN)/python -m benchmarks.overhead $(ARGS)

soak: $(VENV)/installed
	WV_TEST_SOAK=1 $(BIN)/pytest tests/faults --timeout 3600 $(ARGS)

completions: $(VENV)/installed
	$(BIN)/python completions/generate.py
