PYTHON ?= python3
PROFILE ?= quick
ARGS ?=
TORCH := torch==2.13.0
# Another build of PyTorch, such as https://download.pytorch.org/whl/cpu
TORCH_INDEX ?=

BIN := .venv/bin
READY := .venv/.ready

.PHONY: install reproduce-table5 train-beamvote test lint

install: $(READY)

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(TORCH) $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX))
	$(BIN)/pip install --quiet $(TORCH) --editable ".[dev]"
	touch $@

reproduce-table5: $(READY)
	$(BIN)/ssl-bench reproduce table5 profile=$(PROFILE) $(ARGS)

train-beamvote: $(READY)
	$(BIN)/ssl-bench train beamvote profile=$(PROFILE) $(ARGS)

test: $(READY)
	$(BIN)/pytest $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
