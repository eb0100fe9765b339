PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
PEER := .venv/peer/.ready

.PHONY: demo test quick lint bench soak docs pins

demo: $(READY)
	$(BIN)/pbem demo

test: $(READY) $(PEER)
	$(BIN)/pytest -n auto $(ARGS)

quick: $(READY)
	$(BIN)/pytest -n auto -m "not slow" $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY) $(PEER)
	$(BIN)/python -m tests.bench $(ARGS)

soak: $(READY)
	$(BIN)/python -m tools.soak $(ARGS)

docs: $(READY)
	for page in docs/rules/*.md; do $(BIN)/pbem rules $$(basename $$page .md) --markdown > $$page; done

# Needs uv. Its lock file would record download addresses, and this format does not.
pins:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --no-header --no-annotate -q -o requirements.txt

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
