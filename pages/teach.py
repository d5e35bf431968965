"""Run the 50-minute class."""

import streamlit as st

from pages.parts import controls, presenter, show
from pages.steps.class_plan import SLOTS

st.title(f"A {sum(slot.minutes for slot in SLOTS)}-minute class", anchor=False)
slot = controls.tabs("Step", "step", {slot.name: slot for slot in SLOTS})
position, before = SLOTS.index(slot), st.session_state.get("_step")
if before != f"class:{slot.name}":  # On a first visit, the link's own settings come first.
    controls.load(
        {key: value for key, value in slot.settings.items() if before or key not in st.query_params}
    )
presenter.enter(f"class:{slot.name}", hide_answer=True)

st.header(slot.question, anchor=False)
start = sum(earlier.minutes for earlier in SLOTS[:position])
if presenter.is_hidden():
    st.caption(
        f"Minutes {start} to {start + slot.minutes}. Ask the room, take a vote, then reveal."
    )
else:
    show.say(slot.reveal, "aside", "The point.")
slot.step.draw()
if slot is not SLOTS[-1]:
    following = SLOTS[position + 1].name
    st.button(f"Next: {following}", on_click=controls.load, args=[{"step": following}])
