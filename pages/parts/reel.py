"""A step's scene at each stop of its live control, ready to be sent together."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from . import markup
from .picture import Picture
from .scene import Scene, Step
from .settings import changed


@dataclass(frozen=True)
class Reel:
    """`words` has each frame's answer as HTML."""

    pictures: list[Picture]
    words: list[str]

    @classmethod
    def of(cls, scenes: Sequence[Scene], hide_answer: bool = False) -> Reel:
        by_chart = zip_longest(*(scene.charts for scene in scenes))
        pictures = [Picture.of(frames, hide_answer=hide_answer) for frames in by_chart]
        return cls(pictures, [markup.answer(scene) for scene in scenes])


def stops(step: Step[Any], settings: Any, extra: Any = None) -> tuple[Any, ...]:
    """The live control's values. A link's own value, or an `extra` one, may lie between the stops."""
    control = step.live_control(settings)
    if control is None:
        return ()
    wanted = {*control.stops, getattr(settings, step.live), extra}
    return tuple(value for value in control.values if value in wanted)


def at_first_stop(step: Step[Any], settings: Any, values: Sequence[Any]) -> Any:
    """The settings that name a reel, wherever its live control stands."""
    return changed(settings, {step.live: values[0]}) if values else settings


def film(step: Step[Any], settings: Any, values: Sequence[Any], hide_answer: bool = False) -> Reel:
    frames = [changed(settings, {step.live: value}) for value in values] or [settings]
    return Reel.of([step.scene(each) for each in frames], hide_answer)
