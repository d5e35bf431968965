"""Run the 50-minute class."""

from typing import Any
from urllib.parse import urlencode

from pages.classroom import address
from pages.classroom.slots import HANDS_UP, LESSON
from pages.parts import lesson_page
from pages.parts.visit import Place


def invite(place: Place[Any]) -> None:
    if not place.revealed:  # The address names no seed, so each student gets their own.
        address.invite(f"teach?{urlencode({'step': HANDS_UP})}")


lesson_page.run(LESSON, {HANDS_UP: invite}, always_hide=True)
