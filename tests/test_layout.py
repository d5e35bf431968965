"""`stats` and `data` stand alone."""

import ast
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def imports(package):
    nodes = [
        node
        for file in (ROOT / package).glob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
    ]
    names = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    names |= {
        "." * node.level + (node.module or "")
        for node in nodes
        if isinstance(node, ast.ImportFrom) and node.level != 1
    }
    return {name.split(".")[0] or ".." for name in names} - sys.stdlib_module_names


def test_stats_needs_numpy_and_scipy_alone():
    assert imports("stats") == {"numpy", "scipy"}


@pytest.mark.parametrize("other", ["streamlit", "stats", "pages", "data", "abplayground", ".."])
def test_data_imports_neither_the_app_nor_stats(other):
    assert other not in imports("data")
