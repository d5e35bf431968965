"""From choosing a ten-column CSV to its answer, through the page, with the server's peak memory."""

import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.csv

from pages.tools.analyse.visitor import SECONDS_KEPT
from tests.browser.driver import chromium, serve, settle, visit

from .pages import WATCH
from .timing import header, row


def write_csv(path, rows):
    rng = np.random.default_rng()
    before, arms = (
        rng.poisson(3, rows),
        np.array(["control", "new"] if rows <= 10**6 else ["ctrl", "b"]),
    )
    columns = {
        "user_id": rng.permutation(rows),
        "arm": arms[rng.integers(0, 2, rows)],
        "orders": rng.poisson(0.5 + 0.2 * before),
    }
    columns |= {
        "before": before,
        "spend": rng.lognormal(1, 1, rows).round(2),
        "city": np.array(["N", "S"])[rng.integers(0, 2, rows)],
    }
    columns |= {name: rng.integers(0, 14, rows) for name in ("day", "a", "b", "c")}
    pyarrow.csv.write_csv(pa.table(columns), path, pyarrow.csv.WriteOptions(quoting_style="none"))


@contextmanager
def memory_of(process, every=0.02):
    """Yields a list that fills with the process's resident megabytes."""
    readings, done = [], threading.Event()

    def watch():
        while not done.wait(every):
            readings.append(psutil.Process(process.pid).memory_info().rss / 2**20)

    threading.Thread(target=watch).start()
    try:
        yield readings
    finally:
        done.set()


def answer(page, url, file):
    visit(page, f"{url}/analyse")
    start = time.perf_counter()
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_text("Higher is better").click(timeout=120_000)
    page.get_by_text("Yes, and this is the only look").click(timeout=120_000)
    page.locator(".decision").wait_for(timeout=120_000)
    return time.perf_counter() - start


def add_covariate(page):
    """From the click on its name to the new answer."""
    settle(page)
    page.evaluate(WATCH)
    page.get_by_role("combobox", name="Covariates: what").click()
    page.get_by_role("option", name="before", exact=True).click()
    page.get_by_text("adjusted by CUPED").wait_for()
    return page.evaluate("moments.words - moments.start") / 1000


def run():
    header("Rows", "File", "Upload to answer", "Adding a covariate", "Peak memory", "After leaving")
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for rows in (100_000, 1_000_000, 5_000_000):
            write_csv(file := Path(folder) / "users.csv", rows)
            page = browser.new_page()
            with serve() as (url, process), memory_of(process) as memory:
                first = answer(page, url, file)
                again = add_covariate(page)
                page.close()
                time.sleep(SECONDS_KEPT + 10)
                row(
                    f"{rows:,}",
                    f"{file.stat().st_size / 2**20:.0f} MB",
                    f"{first:.1f} s",
                    f"{again:.2f} s",
                    f"{max(memory):.0f} MB",
                    f"{memory[-1]:.0f} MB",
                )
