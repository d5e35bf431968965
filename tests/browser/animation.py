"""`make animation` films a step being dragged, for the README."""

import io

import numpy as np
from PIL import Image

from tests.browser.driver import ROOT, chromium, serve, visit

FILE, WIDTH = ROOT / "docs" / "dragging.gif", 900


def film(page):
    """θ goes past its best value, and comes back to rest on it."""
    box = page.locator(".live input").bounding_box()
    area = page.locator(".st-key-step").bounding_box()
    y = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + 8, y)
    page.mouse.down()
    for share in (*np.linspace(0, 0.875, 15), *np.linspace(0.875, 0.5, 7)):
        page.mouse.move(box["x"] + 8 + share * (box["width"] - 16), y)
        page.wait_for_timeout(150)
        image = Image.open(io.BytesIO(page.screenshot(clip=area))).convert("RGB")
        yield image.resize((WIDTH, WIDTH * image.height // image.width)).quantize(48)


if __name__ == "__main__":
    with serve() as (url, _), chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        visit(page, f"{url}/cuped")
        first, *others = film(page)
    durations = [900, *[160] * (len(others) - 1), 2200]
    first.save(FILE, save_all=True, append_images=others, duration=durations, loop=0, optimize=True)
