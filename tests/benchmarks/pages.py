"""Redraws and start-up in Chromium, beside a bare Streamlit page."""

import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from tests.browser.driver import CHART, RUN_APP, chromium, click, serve, settle, visit
from tests.pages.harness import EVERY_STEP

from .timing import header, ms, row

LAPTOP = {"width": 1366, "height": 768}
BARE = """
import altair as alt, numpy as np, pandas as pd, streamlit as st
st.title("Bare")
x = np.linspace(0, 1, 50)
table = pd.DataFrame({"x": x, "y": x ** st.slider("Power", 0.0, 3.0, 1.0)})
st.altair_chart(alt.Chart(table).mark_line().encode(x="x", y="y"))
"""
WATCH = """() => {
    window.moments = {};
    document.addEventListener('pointerup', () => { window.moments = {start: performance.now()}; }, true);
    new MutationObserver(changes => {
        const now = performance.now(), place = change => change.target.parentElement ?? change.target;
        if (changes.some(change => place(change).closest('.stVegaLiteChart svg'))) moments.chart = now;
        if (changes.some(change => change.type !== 'attributes')) moments.words = now;
    }).observe(document.querySelector('.stMain'),
        {subtree: true, childList: true, attributes: true, characterData: true});
}"""


def timed(page, act):
    """From the release of the mouse to the last change of the chart, and of anything."""
    act()
    page.wait_for_timeout(150)
    settle(page)
    moments = page.evaluate("moments")
    start = moments["start"]
    return (moments.get("chart", start) - start) / 1000, (max(moments.values()) - start) / 1000


def slide(page, slider, place):
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    thumb = slider.locator("[data-testid=stSliderThumbValue]").bounding_box()
    y = thumb["y"] + thumb["height"] + 6
    page.mouse.move(thumb["x"] + thumb["width"] / 2, y)
    page.mouse.down()
    page.mouse.move(box["x"] + place * box["width"], y)
    page.mouse.up()


def choose(page, menu):
    """A real covariate, where the menu has one, or else its second option."""
    menu.click()
    options = page.get_by_role("option")
    options.first.wait_for()
    covariate = options.filter(has_text="pre_visits")
    (covariate if covariate.count() else options.nth(min(options.count() - 1, 1))).click()
    page.keyboard.press("Escape")


def first_sliders(browser, urls, visits=5):
    """Each page's median redraw. The pages take turns, so that they meet the same machine."""
    times = {name: [] for name in urls}
    for _ in range(visits):
        pages = {name: browser.new_page(viewport=LAPTOP) for name in urls}
        for name, page in pages.items():
            visit(page, urls[name])
            page.evaluate(WATCH)
        for place in (start + step / 30 for step in range(11) for start in (0.55, 0.15)):
            for name, page in pages.items():
                slider = page.locator(".stMain .stSlider").first
                times[name].append(timed(page, partial(slide, page, slider, place))[0])
        for page in pages.values():
            page.close()
    return {
        name: statistics.median(each for each in moves if each) for name, moves in times.items()
    }


def start_up(browser, command, path):
    times = []
    for _ in range(5):
        page, start = browser.new_page(), time.perf_counter()
        with serve(command) as (url, _):
            page.goto(f"{url}/{path}")
            page.wait_for_selector(f"{CHART} .role-mark > *", state="attached")
            times.append(time.perf_counter() - start)
        page.close()
    return statistics.median(times)


def open_step(page, url, name, step):
    visit(page, f"{url}/{name}?{urlencode({'step': step} if step else {})}")
    if name == "analyse":
        click(page, "Use the simulated checkout_v2 file")
    for fold in page.get_by_text("More settings").all():
        fold.click()
    settle(page)
    page.evaluate(WATCH)


def every_control(page):
    """Each slider, option, switch and stepper in turn, folded ones too: (seconds, its label)."""
    times = []
    for selector in (
        ".stSlider",
        ".stNumberInput button:enabled",
        ".stCheckbox label",
        ".stRadio label:has(input)",
        ".stButton button:enabled",
    ):
        controls, number = page.locator(f".stMain {selector}").locator("visible=true"), 0
        while number < controls.count():
            control, number = controls.nth(number), number + 1
            label = control.inner_text().split("\n")[0]
            if not label.startswith("Next"):
                act = (
                    partial(slide, page, control, 0.6) if selector == ".stSlider" else control.click
                )
                times.append((timed(page, act)[1], label or "a number"))
    return times


def every_menu(page):
    menus, times = page.locator(".stMain").get_by_role("combobox").locator("visible=true"), []
    for menu in reversed(menus.all()):  # A choice may remove the menus below it.
        menu.scroll_into_view_if_needed()
        settle(page)  # A scroll would close the menu.
        label = menu.get_attribute("aria-label")
        times.append((timed(page, partial(choose, page, menu))[1], label))
    return times


def time_step(page, url, name, step):
    times = []
    for move_all in (every_control, every_menu):
        open_step(page, url, name, step)
        times += move_all(page)
    return [each for each in times if each[0]]  # An option that was already chosen redraws nothing.


def run():
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        (script := Path(folder) / "bare.py").write_text(BARE)
        flags = [
            "--runner.postScriptGC",
            "false",
            "--server.address",
            "127.0.0.1",
            "--browser.gatherUsageStats",
            "false",
        ]
        bare = [sys.executable, "-m", "streamlit", "run", script, *flags]
        header("Work", "Ours", "Bare page", "Times as long")
        theirs = start_up(browser, bare, "")
        for name in ("home", "cuped"):
            ours = start_up(browser, RUN_APP, name)
            row(f"Command to first chart: {name}", ms(ours), ms(theirs), f"{ours / theirs:.2f}")
        with serve(bare) as (bare_url, _), serve() as (url, _):
            lessons = {name: f"{url}/{name}" for name in ("cuped", "sequential", "bayesian")}
            redraws = first_sliders(browser, {"bare": bare_url} | lessons)
            theirs = redraws.pop("bare")
            for name, ours in redraws.items():
                row(f"First slider to chart: {name}", ms(ours), ms(theirs), f"{ours / theirs:.2f}")
            page = browser.new_page(viewport=LAPTOP)
            print()
            header("Step", "Controls moved", "Median", "Slowest", "Which")
            for name, step in [
                *EVERY_STEP,
                ("practice", ""),
                ("teach", "Hands up"),
                ("analyse", ""),
            ]:
                times = time_step(page, url, name, step)
                row(
                    f"{name} {step}",
                    len(times),
                    ms(statistics.median(each for each, _ in times)),
                    ms(max(times)[0]),
                    max(times)[1],
                )
