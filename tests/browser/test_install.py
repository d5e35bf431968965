"""The wheel, started in another folder."""

import os
import shutil
import subprocess
import sys

from tests.browser.driver import ROOT, picture, serve, visit


def test_the_installed_command_and_package(page, tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".venv*", ".git", ".*_cache", "build")
    )
    install = [
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
        "--target",
        site,
        source,
    ]
    subprocess.run([sys.executable, "-m", *install], check=True)
    shutil.rmtree(source)
    (tmp_path / "data.py").write_text("raise SystemExit('A file in the folder shadowed the app.')")
    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}

    notebook = (
        "import sys; from abplayground import data, stats; data.checkout_v2(); assert "
        "'streamlit' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", notebook], check=True, **elsewhere)
    with (
        (tmp_path / "log").open("w") as log,
        serve([site / "bin" / "ab-playground"], stdout=log, **elsewhere) as (url, _),
    ):
        visit(page, f"{url}/sequential")
        assert picture(page)
        assert (
            page.locator(".stApp").evaluate("app => getComputedStyle(app).backgroundColor")
            == "rgb(251, 246, 236)"
        )
    printed = (tmp_path / "log").read_text()
    assert f"URL: {url}" in printed and "Network URL" not in printed
