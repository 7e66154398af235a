# `make lint-python` checks all the Python, with linters that it installs under target/ on first use.

.PHONY: lint-python

PYTHON ?= python3
VENV := $(TARGET_DIR)/venv
PYTHON_FILES = $(shell find benches tests tools -name '*.py')
RUFF = $(VENV)/bin/ruff --config tools/ruff.toml

$(VENV)/installed: tools/requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

lint-python: $(VENV)/installed
	$(RUFF) check --no-cache $(PYTHON_FILES)
	$(RUFF) format --no-cache --check $(PYTHON_FILES)
	$(VENV)/bin/mypy --strict --cache-dir $(TARGET_DIR)/mypy $(PYTHON_FILES)
