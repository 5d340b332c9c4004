PYTHON ?= python3
BIN := .venv/bin
APP := .venv/.app
INSTALLED := .venv/.installed

.PHONY: run install browser test test-lowest lint bench table3 pooling-table screenshots

run: $(APP)
	$(BIN)/gcnviz $(ARGS)

$(APP): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint constraints.txt --editable .
	touch $@

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[dev]'
	touch $@ $(APP)

browser: install
	$(BIN)/python -m tests.browser.chromium
	$(BIN)/python -m tests.browser.nginx

# Node only checks the scripts, so `run` does not depend on it.
WITH_NODE := PATH="$(CURDIR)/$(BIN):$$PATH"
.PHONY: node

node: install
	$(WITH_NODE) $(BIN)/python -m tests.scripts.node

node_modules/.installed: package.json package-lock.json | node
	$(WITH_NODE) npm ci --include=dev --ignore-scripts --no-audit --no-fund
	touch $@

test: browser node_modules/.installed
	$(WITH_NODE) node --test tests/scripts/*.test.js
	$(BIN)/pytest --numprocesses 2 --dist worksteal $(ARGS)

LOWEST := build/lowest

test-lowest:
	$(PYTHON) -m venv $(LOWEST)
	$(PYTHON) tests/lowest.py > $(LOWEST)/constraints.txt
	$(LOWEST)/bin/python -m pip install --constraint $(LOWEST)/constraints.txt --editable '.[dev]'
	$(LOWEST)/bin/pytest --numprocesses 2 --ignore tests/browser $(ARGS)

lint: install node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m tests.scripts.declarations build/messages.d.ts
	$(WITH_NODE) node_modules/.bin/tsc
	$(WITH_NODE) node_modules/.bin/biome check --error-on-warnings

bench: browser
	$(BIN)/python -m benchmarks $(ARGS)

table3: $(APP)
	for graph in cora citeseer; do \
		$(BIN)/gcnviz compare $$graph --seeds 10 --order 3,2 $(ARGS) \
			--model chebyshev,first-order,single-parameter,gcn,neighbors-only,mlp || exit; \
	done

pooling-table: $(APP)
	for set in mutag proteins enzymes; do \
		$(BIN)/gcnviz compare $$set --folds 10 --pooling sum,attention,top-k,spectral,diffpool,mincut,random $(ARGS) && \
		$(BIN)/gcnviz compare $$set --folds 10 --model mlp $(ARGS) || exit; \
	done

screenshots: browser
	$(BIN)/python -m benchmarks.screenshots $(ARGS)
