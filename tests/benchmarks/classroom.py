"""300 students on loopback, each moving a control every 5 s, for `classroom=MINUTES` minutes.

They speak the browser's protocol. Each stays on a step for about half a minute, then leaves, and
another arrives. Halfway through, one more visitor uploads a million rows in Chromium.
"""

import asyncio
import json
import multiprocessing
import random
import tempfile
import time
from pathlib import Path

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from tests.browser.driver import chromium, serve
from tests.pages.steps import STEPS

from .exports import users_csv
from .files import answer, answer_for_users, memory_of
from .timing import header, ms, row

STUDENTS, PAUSE = 300, 5
RERUNNING = ForwardMsg.FINISHED_EARLY_FOR_RERUN


async def rerun(socket, message):
    """Returns the controls that were drawn, and whether an error was."""
    await socket.send(message.SerializeToString())
    controls, failed = [], False
    while True:
        reply = ForwardMsg.FromString(await asyncio.wait_for(socket.recv(), 60))
        if reply.WhichOneof("type") == "script_finished" and reply.script_finished != RERUNNING:
            return controls, failed
        if reply.WhichOneof("type") == "navigation":
            message.rerun_script.page_script_hash = reply.navigation.page_script_hash
        if reply.metadata.cacheable:  # A browser keeps these, and says so.
            message.rerun_script.cached_message_hashes.append(reply.hash)
        element = reply.delta.new_element
        kind = element.WhichOneof("type")
        failed |= kind in ("exception", "alert")
        if kind in ("slider", "radio", "bidi_component"):
            controls.append((getattr(element, kind), reply.delta.fragment_id))


def move(message, control, fragment, step, rng):
    message.rerun_script.fragment_id = fragment
    widgets = message.rerun_script.widget_states.widgets
    del widgets[:]  # The server remembers the others.
    if hasattr(control, "js_content"):
        live = step.live_control(step.opening_settings)
        rest = {"scene": step.key, "value": live.text(rng.choice(live.stops))}
        widgets.add(
            id=f"$$STREAMLIT_INTERNAL_KEY_{control.id}__events",
            json_trigger_value=json.dumps([{"event": "rest", "value": rest}]),
        )
    elif hasattr(control, "step"):
        widgets.add(id=control.id).string_array_value.data.append(rng.choice(control.options))
    else:
        widgets.add(id=control.id, string_value=rng.choice(control.options))


async def student(url, end, log):
    rng = random.Random()
    await asyncio.sleep(rng.uniform(0, PAUSE))
    while time.monotonic() < end:
        message, step = BackMsg(), rng.choice(STEPS)
        page, _, query = step.link().partition("?")
        message.rerun_script.page_name, message.rerun_script.query_string = page, query
        async with connect(
            f"ws{url[4:]}/_stcore/stream",
            subprotocols=["streamlit"],
            max_size=None,
            proxy=None,
            open_timeout=None,
        ) as socket:
            for turn in range(rng.randint(4, 10)):
                start = time.monotonic()
                drawn, failed = await rerun(socket, message)
                log.append((start, time.monotonic() - start, failed, turn > 0))
                await asyncio.sleep(max(start + PAUSE - time.monotonic(), 0))
                if not message.rerun_script.fragment_id:
                    # The app's script comes first, and stands for the live slider.
                    controls = drawn[0 if step.live_control(step.opening_settings) else 1 :]
                if failed or not controls or time.monotonic() > end:
                    break
                move(message, *rng.choice(controls[:3]), step, rng)


def upload_later(url, file, delay, window):
    with chromium() as browser:
        time.sleep(delay)
        window[0] = time.monotonic()
        answer(browser.new_page(), url, file, answer_for_users)
        window[1] = time.monotonic()


def run(minutes=3):
    log, window = [], multiprocessing.Array("d", 2)

    async def room(url):
        end = time.monotonic() + 60 * minutes
        await asyncio.gather(*(student(url, end, log) for _ in range(STUDENTS)))

    with tempfile.TemporaryDirectory() as folder, serve() as (url, process):
        (file := Path(folder) / "users.csv").write_bytes(users_csv(1_000_000))
        uploader = multiprocessing.Process(
            target=upload_later, args=(url, file, 30 * minutes, window)
        )
        uploader.start()
        with memory_of(process, every=0.25) as memory:
            asyncio.run(room(url))
        uploader.join()
    start, taken, failed, is_redraw = np.array(log).T
    is_cold = start < start.min() + 60
    header("Which", "Count", "Median", "95% within", "Slowest", "Errors")
    for name, chosen in (
        ("The first minute, on a cold server", is_cold),
        ("Later: a new setting", ~is_cold & (is_redraw == 1)),
        ("Later: a new step", ~is_cold & (is_redraw == 0)),
        ("Later: either", ~is_cold),
        ("During the upload", (start > window[0]) & (start < window[1])),
    ):
        row(
            name,
            f"{chosen.sum():,}",
            *map(ms, np.quantile(taken[chosen], [0.5, 0.95, 1])),
            int(failed[chosen].sum()),
        )
    print(
        f"\nPeak memory {max(memory):.0f} MB. By tenths of the run:",
        [round(np.median(part)) for part in np.array_split(memory, 10)],
    )
