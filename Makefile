PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
PEER := .venv/peer/.ready
NODE := node_modules/.ready
QUICK := tests/engine tests/games tests/mail tests/inbound/test_sheets.py tests/hosting/test_deadlines.py

# The tests start hundreds of processes, and with this set each of them would compile pbem anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test quick lint bench soak docs pins vendor

demo: $(READY)
	$(BIN)/pbem demo

test: $(READY) $(PEER) $(if $(shell command -v npm),$(NODE))
	$(BIN)/pytest -n auto --dist worksteal $(ARGS)

quick: $(READY)
	$(BIN)/pytest -n auto --dist worksteal -m "not slow" $(QUICK) $(ARGS)

lint: $(READY) $(NODE)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/biome ci --error-on-warnings
	node_modules/.bin/tsc

bench: $(READY) $(PEER)
	$(BIN)/python -m tests.bench $(ARGS)

soak: $(READY)
	$(BIN)/python -m tools.soak $(ARGS)

docs: $(READY)
	for page in docs/rules/*.md; do $(BIN)/pbem rules $$(basename $$page .md) --markdown > $$page; done

# Needs uv. Its lock file would record download addresses, and this format does not.
pins:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --no-header --no-annotate -q -o requirements.txt

# The one library that the pages load, as a module. It is committed, so that running pbem needs no Node.
vendor: $(NODE)
	{ echo "// Idiomorph $$(node -p 'require("./package.json").devDependencies.idiomorph'), under the Zero-Clause BSD licence. \`make vendor\` writes this file."; \
	  cat node_modules/idiomorph/dist/idiomorph.min.js; printf '\nexport { Idiomorph };\n'; } > templates/web/static/vendor/idiomorph.js

$(NODE): package.json
	npm install --silent --no-package-lock --ignore-scripts --no-audit --no-fund
	touch $@

$(READY): pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "pbem needs Python 3.11 or later; name one, as in make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --no-build-isolation -e .
	touch $@

# What the Diplomacy example needs, kept apart from pbem's own packages. It is the benchmark's yardstick too.
$(PEER): examples/diplomacy/requirements.txt | $(READY)
	$(BIN)/pip install --quiet --disable-pip-version-check --upgrade --target .venv/peer -r $<
	touch $@
