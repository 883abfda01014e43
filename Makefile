PYTHON ?= python3
PYTEST_FLAGS ?=

BIN := .venv/bin
SETUP := .venv/.installed
NODE_SETUP := vscode-extension/node_modules/.package-lock.json

# What `make judges` puts in .tools comes last, so that the user's own programs win.
TOOLS := $(CURDIR)/.tools
export PATH := $(CURDIR)/$(BIN):$(PATH):$(TOOLS)/nvim/bin:$(TOOLS)/code-server/bin:$(TOOLS)/nodejs/bin

# COMPILED=1 runs a test, campaign or benchmark on the compiled wheel instead of the checkout.
UNPACKED := build/compiled
ifdef COMPILED
export PYTHONPATH := $(CURDIR)/$(UNPACKED)
endif
READY := $(SETUP) $(if $(COMPILED),$(UNPACKED))

.DEFAULT_GOAL := help
.PHONY: help setup demo test test-all wheel vsix judges lint format clean
.PHONY: campaign cascades teeth csmith soak fuzz bench removal v8-moves bril-benchmarks luajit-sinking

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "make %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

setup: $(SETUP) ## Install irsight and the development tools into .venv

$(SETUP): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 14) or sys.exit("irsight needs Python 3.14 or later: make PYTHON=python3.14")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	$(BIN)/python -m compileall -q optimizer server
	@touch $@

# Exit code 1 means that there are findings, which is the point of the examples.
demo: $(SETUP) ## Show the findings in examples/, then their fixes as a diff
	$(BIN)/irsight check examples || test $$? -eq 1
	$(BIN)/irsight check --diff examples || test $$? -eq 1

test: $(READY) ## Run the tests that need no outside tool
	$(BIN)/pytest -m 'not judge' $(PYTEST_FLAGS)

test-all: $(READY) judges vsix ## Install the outside judges, and run the tests that need them
	$(BIN)/pytest -m judge $(PYTEST_FLAGS)

wheel: $(SETUP) ## Compile irsight with mypyc into a wheel in dist/; needs a C compiler
	rm -f dist/*.whl
	HATCH_BUILD_HOOKS_ENABLE=1 PYTHONPATH= $(BIN)/python -m build --outdir dist

$(UNPACKED): hatch_build.py $(SETUP) $(shell find optimizer server -type f ! -name '*.pyc')
	$(MAKE) wheel
	rm -rf $@
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps --target $@ dist/*.whl
	PYTHONPATH=$@ $(BIN)/irsight --version | grep compiled

vsix: $(NODE_SETUP) ## Package the VS Code extension as dist/irsight.vsix
	mkdir -p dist
	cd vscode-extension && npm run --silent package -- --out ../dist/irsight.vsix

$(NODE_SETUP): vscode-extension/package-lock.json
	cd vscode-extension && npm ci --ignore-scripts --no-audit --no-fund

campaign: $(READY) ## Try every fix on 20,000 generated programs, or on PROGRAMS of them
	$(BIN)/python -m campaigns.generated $(PROGRAMS)

cascades: $(SETUP) judges ## Count the rounds of fix-all on 3,000 repeated motifs, or PROGRAMS of them
	$(BIN)/python -m campaigns.cascades $(PROGRAMS)

soak: $(READY) ## Send the server 10,000 random edits among requests, or EDITS of them
	$(BIN)/python -m campaigns.soak $(EDITS)

fuzz: $(READY) ## Fuzz each format for ten minutes, or as FUZZ_FLAGS say
	$(BIN)/python -c 'import atheris' 2> /dev/null || $(BIN)/python -m pip install --quiet --editable '.[fuzz]'
	$(BIN)/python -m campaigns.fuzz $(FUZZ_FLAGS)

csmith: $(READY) judges ## Fix 1,000 random C programs, or PROGRAMS of them, and compare checksums
	$(BIN)/python -m campaigns.csmith $(PROGRAMS)

teeth: $(SETUP) ## Take a soundness condition out of each rule, and see the campaign catch it
	$(BIN)/python -m campaigns.teeth

bench: $(READY) judges ## Time irsight beside opt and mlir-lsp-server; SECTIONS may pick tables
	$(BIN)/python -m compileall -q optimizer server
	$(BIN)/python -m benchmarks.speed $(SECTIONS)

removal: $(READY) judges ## Count what fix-all removes and hoists, beside opt
	$(BIN)/python -m benchmarks.removal

judges: ## Install LLVM, Neovim, code-server and the other judges, where missing
	bash .ci/install-judges $(TOOLS)

v8-moves: $(READY) ## Compare with V8's register optimizer; NODES may list several Node programs
	$(BIN)/python -m campaigns.v8_moves $(NODES)

bril-benchmarks: $(READY) ## Run Bril's benchmarks before and after fix-all; BRIL names their folder
	$(BIN)/python -m campaigns.bril_benchmarks $(or $(BRIL),$(IRSIGHT_CORPUS)/bril/benchmarks)

luajit-sinking: $(READY) ## Predict LuaJIT's sink tags on 200 random programs
	$(BIN)/python -m campaigns.luajit_sinking

lint: $(SETUP) ## Check style, types and the direction of imports
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy hatch_build.py
	$(BIN)/lint-imports --no-logo

format: $(SETUP) ## Lay out the Python code
	$(BIN)/ruff check --select I --fix
	$(BIN)/ruff format

clean: ## Remove .venv, .tools and what was built
	rm -rf .venv .tools build dist vscode-extension/build vscode-extension/dist vscode-extension/node_modules
