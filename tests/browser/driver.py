"""Start the app on loopback, and drive it in Chromium."""

import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
RUN_APP = [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")]
CHART = ".stVegaLiteChart svg.marks"
SETTLED = """() => document.querySelector('[data-testid=stApp]')?.dataset.testScriptState === 'notRunning'
    && document.querySelector('.stMain h1') && !document.querySelector('[data-testid=stSkeleton]')
    && [...document.querySelectorAll('.stVegaLiteChart')]
        .every(c => c.querySelector('.role-mark > *') || c.closest('details:not([open])'))"""


@contextmanager
def serve(command=RUN_APP, host="127.0.0.1", **options):
    """Yields the address and the process."""
    with socket.socket() as probe:
        probe.bind((host, 0))
        port = probe.getsockname()[1]
    url = f"http://{host}:{port}"
    flags = ["--server.port", str(port), "--server.headless", "true"]
    process = subprocess.Popen([*command, *flags], **{"stdout": subprocess.DEVNULL} | options)
    try:
        for _ in range(3000):
            try:
                urllib.request.urlopen(f"{url}/_stcore/health", timeout=5).close()
                break
            except OSError:
                assert process.poll() is None, "The app did not start."
                time.sleep(0.02)
        yield url, process
    finally:
        process.kill()
        process.wait()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])
        yield browser
        browser.close()


def settle(page):
    """Wait until the script has finished and every chart outside a closed fold is drawn, twice in a row."""
    for _ in range(2):
        page.wait_for_timeout(120)
        page.wait_for_function(SETTLED, timeout=30_000)


def visit(page, url):
    page.goto(url)
    settle(page)


def text(page):
    settle(page)
    return page.locator(".stMain").inner_text()


def picture(page):
    """The marks of every chart, without the ids that differ between drawings."""
    settle(page)
    return page.eval_on_selector_all(
        f"{CHART} .role-mark > *",
        "marks => marks.map(m => [m.getAttribute('d'), m.getAttribute('transform'), "
        "m.textContent].join())",
    )


def click(page, name, exact=True):
    """Press a button, a tab or an option by its words."""
    page.locator(".stMain").get_by_text(name, exact=exact).locator("visible=true").first.click()
    settle(page)


def open_from_sidebar(page, name):
    page.locator(".stSidebar").get_by_role("link", name=name, exact=True).click()
    settle(page)


def back(page):
    page.go_back()
    settle(page)


def query(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def download(page, label):
    with page.expect_download() as started:
        click(page, label)
    return started.value.path().read_bytes()


def pick(page, label, *options):
    for option in options:
        box = page.get_by_role("combobox", name=label).first
        box.click()
        box.fill(option)
        page.get_by_role("option", name=option, exact=True).click()
        page.mouse.click(1, 1)
        settle(page)


def enter(page, label, value):
    field = page.get_by_label(label, exact=True).and_(page.locator("input, textarea"))
    field.fill(str(value))
    field.blur()
    settle(page)


def upload(page, *files, uploader=0):
    page.locator("input[type=file]").nth(uploader).set_input_files(files)
    asks_or_fails = page.locator(".st-key-upload-new .said, .said.failed")
    page.get_by_text("In use:").or_(asks_or_fails).first.wait_for(timeout=30_000)
    page.locator("[data-testid=stFileChip]").first.wait_for(state="detached", timeout=30_000)
    settle(page)
