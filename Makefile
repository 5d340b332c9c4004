PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: run install browser test lint bench table3 screenshots

run: install
	$(BIN)/gcnviz $(ARGS)

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[dev]'
	touch $@

browser: install
	$(BIN)/python -m tests.browser.chromium

test: browser
	$(BIN)/pytest $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: browser
	$(BIN)/python -m benchmarks $(ARGS)

table3: install
	for graph in cora citeseer; do \
		$(BIN)/gcnviz compare $$graph --seeds 10 --order 3,2 $(ARGS) \
			--model chebyshev,first-order,single-parameter,gcn,neighbors-only,mlp || exit; \
	done

screenshots: browser
	$(BIN)/python -m benchmarks.screenshots $(ARGS)
