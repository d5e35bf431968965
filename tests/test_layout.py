"""The import rules, in every subpackage."""

import ast
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def imports(file):
    """The full names that a file imports. A relative one starts with abplayground."""
    package = ".".join(["abplayground", *file.relative_to(ROOT).parts[:-1]])
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def outside_imports(package):
    names = {name for file in (ROOT / package).rglob("*.py") for name in imports(file)}
    outside = {name for name in names if not name.startswith(f"abplayground.{package}.")}
    return {name.split(".")[0] for name in outside} - sys.stdlib_module_names


def test_stats_needs_numpy_and_scipy_alone():
    assert outside_imports("stats") == {"numpy", "scipy"}


def test_data_imports_neither_the_app_nor_stats():
    assert not outside_imports("data") & {"streamlit", "stats", "pages", "data", "abplayground"}


@pytest.mark.parametrize("package", ["stats", "data"])
def test_the_subpackages_import_each_other_with_no_cycle(package):
    uses = {}
    for file in (ROOT / package).rglob("[!_]*.py"):
        group = file.relative_to(ROOT / package).parts[0].removesuffix(".py")
        inside = [name for name in imports(file) if name.startswith("abplayground.")]
        uses.setdefault(group, set()).update({name.split(".")[2] for name in inside} - {group})
    assert set(TopologicalSorter(uses).static_order()) == set(uses)


def test_one_file_uses_streamlits_private_modules():
    files = [*ROOT.glob("*.py"), *(ROOT / "pages").rglob("*.py")]
    users = {file.name for file in files for name in imports(file) if name.startswith("streamlit.")}
    assert users == {"streamlit_internals.py"}
