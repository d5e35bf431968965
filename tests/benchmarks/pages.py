"""Held sliders, other controls and start-up in Chromium, beside a bare Streamlit page."""

import compileall
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.browser.driver import CHART, ROOT, RUN_APP, chromium, click, serve, settle, visit
from tests.pages.steps import STEPS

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
        if (changes.some(change => place(change).closest('.stVegaLiteChart svg'))) moments.chart ??= now;
        if (changes.some(change => change.type !== 'attributes')) moments.words = now;
    }).observe(document.querySelector('.stMain'),
        {subtree: true, childList: true, attributes: true, characterData: true});
}"""
DRAG = """async () => {
    const slider = document.querySelector('.live input'), chart = document.querySelector('.st-key-stage');
    let pictures = 0, changed = false, direction = 1;
    const watch = new MutationObserver(all => changed ||= all.some(each => each.target instanceof SVGElement));
    watch.observe(chart, {subtree: true, childList: true, attributes: true});
    for (const start = performance.now(); performance.now() - start < 1500; ) {
        if (slider.value == slider.max) direction = -1;
        if (slider.value == 0) direction = 1;
        slider.value = +slider.value + direction;
        slider.dispatchEvent(new Event('input', {bubbles: true}));
        await new Promise(requestAnimationFrame);
        pictures += changed;
        changed = false;
    }
    watch.disconnect();
    return pictures / 1.5;
}"""
OPEN = """link => {
    window.watch?.disconnect();
    Object.assign(window, {opened: 0, start: performance.now()});
    window.watch = new MutationObserver(() => {
        window.changed = performance.now();
        if (document.querySelector('.st-key-chart .role-mark > *') && document.querySelector('[data-reel]'))
            window.opened ||= changed;
    });
    watch.observe(document.querySelector('.stMain'), {subtree: true, childList: true});
    history.pushState({}, '', link);
    dispatchEvent(new PopStateEvent('popstate'));
}"""


def timed(page, act):
    """From the release of the mouse to the chart's first change, and to the last of anything."""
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


def pictures_a_second(page):
    """Drag to and fro for 1.5 s, a stop at each paint, and count the paints with a new picture."""
    return page.evaluate(DRAG) if page.locator(".live input").count() else None


def opening(page, link):
    """From following a link within the app to its chart and answer, and to its last frame."""
    page.evaluate(OPEN, link)
    page.wait_for_function("window.opened")
    settle(page)
    return [
        (moment - page.evaluate("start")) / 1000 for moment in page.evaluate("[opened, changed]")
    ]


def start_up(browser, command, path):
    page, start = browser.new_page(), time.perf_counter()
    with serve(command, stderr=subprocess.DEVNULL) as (url, _):
        page.goto(f"{url}/{path}")
        page.wait_for_selector(f"{CHART} .role-mark > *", state="attached")
        taken = time.perf_counter() - start
    page.close()
    return taken


def open_step(page, url, link):
    visit(page, f"{url}/{link}")
    if link == "analyse":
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
        ".stCheckbox label",
        ".stRadio label:has(input)",
        ".stButton button:enabled",
    ):
        controls, number = page.locator(f".stMain {selector}").locator("visible=true"), 0
        while number < controls.count():
            control, number = controls.nth(number), number + 1
            label = control.inner_text().split("\n")[0]
            if not label.startswith(("Download", "Report", "Results", "Python")):
                act = (
                    partial(slide, page, control, 0.6) if selector == ".stSlider" else control.click
                )
                times.append((timed(page, act)[0], label or "a number"))
    return times


def every_menu(page):
    menus, times = page.locator(".stMain").get_by_role("combobox").locator("visible=true"), []
    for menu in reversed(menus.all()):  # A choice may remove the menus below it.
        menu.scroll_into_view_if_needed()
        settle(page)  # A scroll would close the menu.
        label = menu.get_attribute("aria-label")
        times.append((timed(page, partial(choose, page, menu))[0], label))
    return times


def time_step(page, url, link):
    times = []
    for move_all in (every_control, every_menu):
        open_step(page, url, link)
        times += move_all(page)
    return [each for each in times if each[0]]  # An option that was already chosen redraws nothing.


def run():
    for package in ("stats", "data", "pages"):  # As pip does, or the app's first start.
        compileall.compile_dir(ROOT / package, quiet=1)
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
        starts = [(bare, ""), (RUN_APP, "home"), (RUN_APP, "cuped")]
        rounds = [[start_up(browser, *each) for each in starts] for _ in range(9)]
        theirs, *both = map(statistics.median, zip(*rounds, strict=True))
        for name, ours in zip(("home", "cuped"), both, strict=True):
            row(f"Command to first chart: {name}", ms(ours), ms(theirs), f"{ours / theirs:.2f}")
        with serve() as (url, _):
            steps(browser.new_page(viewport=LAPTOP), url)


def steps(page, url):
    print()
    header(
        "Step", "Opens", "All frames", "Opens, cached", "Pictures a second", "Slowest other control"
    )
    rates = []
    for step in STEPS:
        times = []
        for _ in range(2):
            visit(page, f"{url}/")  # Home has loaded the charts' scripts.
            times += opening(page, step.link())
        rate = pictures_a_second(page)
        rates += [rate] if rate else []
        seconds, control = max(time_step(page, url, step.link()), default=(0, ""))
        row(
            step.key, *map(ms, times[:3]), f"{rate:.0f}" if rate else "", f"{ms(seconds)} {control}"
        )
    print(f"\nPictures a second: median {statistics.median(rates):.0f}, least {min(rates):.0f}")
