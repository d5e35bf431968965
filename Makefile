PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test lint test-spark bench animation

run: .venv/app
	$(BIN)/streamlit run app.py

test: .venv/dev
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	mkdir -p .venv/typed && ln -sfn ../.. .venv/typed/abplayground
	cd .venv/typed && ../bin/mypy --config-file ../../pyproject.toml -m abplayground

.venv/app: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/dev: .venv/app requirements-dev.txt
	$(BIN)/pip install -q -r requirements-dev.txt
	touch $@

test-spark: .venv/dev
	$(BIN)/pip install -q pyspark
	SPARK_LOCAL_IP=127.0.0.1 $(BIN)/pytest -m spark tests/test_warehouse.py

animation: .venv/dev
	$(BIN)/python -m tests.browser.animation

bench: .venv-bench/ready
	.venv-bench/bin/python -m tests.benchmarks $(PARTS)

.venv-bench/ready: requirements.txt requirements-bench.txt
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/pip install -q -r requirements-bench.txt
	touch $@
