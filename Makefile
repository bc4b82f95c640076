PYTHON ?= python3
BIN := .venv/bin

# Containers often set this, and then each process that a test starts compiles SciPy again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo quick test lint bench

demo: .venv/installed
	@$(BIN)/accord demo

# The list has what needs a model or a browser, and what takes more than about a second.
quick: .venv/installed-dev
	ACCORD_CORPUS= $(BIN)/pytest -n 2 --dist loadfile -q -rf @tests/not-quick.txt

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.startup
	$(BIN)/python -m benchmarks.loop
	$(BIN)/python -m benchmarks.theory_of_mind
	$(BIN)/python -m benchmarks.beyond_trails
	$(BIN)/python -m benchmarks.bayes
	$(BIN)/python -m benchmarks.studies
	$(BIN)/python -m benchmarks.reports
	$(BIN)/python -m benchmarks.intervals --out build/intervals
	$(BIN)/python -m benchmarks.against_negmas
	$(BIN)/python -m benchmarks.round_robin
	$(BIN)/python -m benchmarks.hypervolume
	$(BIN)/python -m benchmarks.language
	$(BIN)/python -m benchmarks.beliefs
	$(BIN)/python -m benchmarks.stories
	$(BIN)/python -m benchmarks.paraphrased_tomi
	$(BIN)/python -m benchmarks.campus
	$(BIN)/python -m benchmarks.flexibility
	$(BIN)/python -m benchmarks.meters
	$(BIN)/python -m benchmarks.browser
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".[bench]"
	$(BIN)/python -m benchmarks.against_openspiel
	$(BIN)/python -m benchmarks.against_pypsa
	$(BIN)/python -m benchmarks.reasoners

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile -c constraints.txt -e ".[dev,cluster,negmas,llm,neural,rl,web]"
	@touch $@ .venv/installed
