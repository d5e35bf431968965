import os

import pytest

from tests.browser import driver


@pytest.fixture(scope="package")
def browser():
    if not driver.CHROMIUM and not os.environ.get("CI"):
        pytest.skip("Put Chromium or Chrome on the PATH to run the browser tests.")
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def url():
    with driver.serve() as (url, _):
        yield url


@pytest.fixture
def page(browser):
    """Fails the test if the page asks for anything from outside, or shows our error sentence."""
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    asked = []
    context.on("request", lambda request: asked.append(request.url))
    page = context.new_page()
    page.set_default_timeout(20_000)
    yield page
    assert "Something went wrong" not in page.inner_text("body")
    assert [
        each for each in asked if not each.startswith(("http://127.0.0.", "data:", "blob:"))
    ] == []
    context.close()
