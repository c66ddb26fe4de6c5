PYTHON ?= python3
PROFILE ?= quick
ARGS ?=
TORCH := torch==2.13.0
# Another build of PyTorch, such as https://download.pytorch.org/whl/cpu
TORCH_INDEX ?=

BIN := .venv/bin
READY := .venv/.ready
TABLES := $(addprefix reproduce-table,1 2 3 4 5 6)

.PHONY: install install-gpurir $(TABLES) train-beamvote test lint check-wheel

install: $(READY)

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(TORCH) $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX))
	$(BIN)/pip install --quiet $(TORCH) --editable ".[dev]"
	touch $@

# Optional. gpuRIR is AGPL-3.0, and needs the CUDA toolkit and CMake 3.23.
install-gpurir: $(READY)
	$(BIN)/pip install https://github.com/DavidDiazGuerra/gpuRIR/zipball/fd8af43
	$(BIN)/python -c "import gpuRIR"

$(TABLES): reproduce-%: $(READY)
	$(BIN)/ssl-bench reproduce $* profile=$(PROFILE) $(ARGS)

train-beamvote: $(READY)
	$(BIN)/ssl-bench train beamvote profile=$(PROFILE) $(ARGS)

test: $(READY)
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 $(ARGS)

# The package as a user installs it, run away from this checkout.
check-wheel: $(READY)
	scripts/check_wheel.sh $(BIN)/python .

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
