"""From choosing a file to its answer, through the page, with the server's peak memory."""

import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

from data.tables.values import RULES
from pages.tools.analyse.visitor import SECONDS_KEPT
from tests.browser.driver import chromium, pick, serve, settle, visit

from .exports import log_csv, users_csv
from .pages import WATCH
from .timing import header, row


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


def answer_for_users(page):
    page.get_by_text("Higher is better").click()


def answer_for_a_log(page):
    for label, option in (
        ("Who was in the test?", "Those who did “exposure”"),
        ("Within how many days?", "7 days"),
        ("How to combine values?", RULES["sum"]),
        ("Your answer about the earlier", "No: leave them out"),
    ):
        settle(page)
        pick(page, label, option)
    page.get_by_text("Higher is better").click()


def answer(page, url, file, answer_the_questions):
    visit(page, f"{url}/analyse")
    start = time.perf_counter()
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_text("In use:").wait_for()
    answer_the_questions(page)
    page.get_by_text("Yes, and this is the only look").click()
    page.locator(".decision").wait_for()
    return time.perf_counter() - start


def change(page, label, option, shown):
    """From the click on an option to the new answer."""
    settle(page)
    page.evaluate(WATCH)
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    page.get_by_text(shown).wait_for()
    return page.evaluate("moments.words - moments.start") / 1000


def run():
    header("Rows", "File", "Upload to answer", "One change", "Peak memory", "After leaving")
    users = (
        "users",
        users_csv,
        answer_for_users,
        ("Covariates: what", "before", "adjusted by CUPED"),
    )
    log = "events", log_csv, answer_for_a_log, ("Within how many", "3 days", "had 3 days")
    sizes = [(100_000, users), (1_000_000, users), (5_000_000, users)]
    sizes += [(100_000, log), (2_000_000, log), (5_000_000, log)]
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for rows, (kind, content, answer_the_questions, one_change) in sizes:
            (file := Path(folder) / f"{kind}.csv").write_bytes(content(rows))
            page = browser.new_page()
            page.set_default_timeout(120_000)
            with serve() as (url, process), memory_of(process) as memory:
                first = answer(page, url, file, answer_the_questions)
                again = change(page, *one_change)
                page.close()
                time.sleep(SECONDS_KEPT + 10)
                row(
                    f"{rows:,} {kind}",
                    f"{file.stat().st_size / 2**20:.0f} MB",
                    f"{first:.1f} s",
                    f"{again:.2f} s",
                    f"{max(memory):.0f} MB",
                    f"{memory[-1]:.0f} MB",
                )
