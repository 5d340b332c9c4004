PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: run install browser test lint bench table3 pooling-table screenshots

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
	$(BIN)/pytest --numprocesses 2 $(ARGS)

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

pooling-table: install
	for set in mutag proteins enzymes; do \
		$(BIN)/gcnviz compare $$set --folds 10 --pooling sum,spectral,diffpool,random $(ARGS) && \
		$(BIN)/gcnviz compare $$set --folds 10 --model mlp $(ARGS) || exit; \
	done

screenshots: browser
	$(BIN)/python -m benchmarks.screenshots $(ARGS)
