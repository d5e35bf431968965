PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test lint test-spark bench

run: .venv/app
	$(BIN)/streamlit run app.py

test: .venv/dev
	$(BIN)/pytest

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/app: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -r requirements.txt
	touch $@

.venv/dev: .venv/app requirements-dev.txt
	$(BIN)/pip install -q -r requirements-dev.txt
	touch $@

test-spark: .venv/dev
	$(BIN)/pip install -q pyspark
	SPARK_LOCAL_IP=127.0.0.1 $(BIN)/pytest -m spark tests/test_warehouse.py

bench: .venv-bench/ready
	.venv-bench/bin/python -m tests.benchmarks $(PARTS)

.venv-bench/ready: requirements.txt requirements-bench.txt
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/pip install -q -r requirements-bench.txt
	touch $@
