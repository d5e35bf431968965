"""Run the 50-minute class."""

import streamlit as st

from pages.parts import controls, lesson, presenter, show
from pages.steps.class_plan import SLOTS

st.title(f"A {sum(slot.minutes for slot in SLOTS)}-minute class", anchor=False)
slot = controls.tabs("Step", "step", {slot.name: slot for slot in SLOTS})
position = SLOTS.index(slot)
presenter.enter(f"class:{slot.name}", hide_answer=True)

st.header(slot.question, anchor=False)
start = sum(earlier.minutes for earlier in SLOTS[:position])
if presenter.is_hidden():
    st.caption(
        f"Minutes {start} to {start + slot.minutes}. Ask the room, take a vote, then reveal."
    )
else:
    show.say(slot.reveal, "aside", "The point.")
with controls.opening_on(slot.settings):
    slot.step.draw()
if slot is not SLOTS[-1]:
    lesson.go_on_to(SLOTS[position + 1].name)
lesson.arrive(slot.name)
