"""The combinations of a step's controls that the static site has room for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

from pages.parts import reel
from pages.parts.scene import Step
from pages.parts.settings import Control, changed, controls

# A control with more values than this keeps only its ends, its opening value and its presets.
FEW = 7
# For one step. A row takes about 40 bytes.
MOST_VARIANTS, MOST_ROWS = 72, 170_000


@dataclass(frozen=True)
class Variants:
    """`options` has the values of each control that is kept, and `settings` every combination."""

    step: Step[Any]
    options: dict[str, list[Any]]
    settings: list[Any]

    @classmethod
    def of(cls, step: Step[Any]) -> Variants:
        opening = step.opening_settings
        film = reel.film(step, opening, reel.stops(step, opening))
        rows = sum(table.num_rows for picture in film.pictures for table in picture.tables.values())
        kept = cls(step, {}, [opening])
        by_importance = sorted(controls(opening).items(), key=lambda each: each[1].folded)
        for name, control in by_importance:
            if name == step.live or not (values := _values(step, name, control)):
                continue
            wider = cls._combining(step, kept.options | {name: values})
            fits = len(wider.settings) <= min(MOST_VARIANTS, MOST_ROWS / rows)
            if fits and not any(map(step.private, wider.settings)):
                kept = wider
        return kept

    @classmethod
    def _combining(cls, step: Step[Any], options: dict[str, list[Any]]) -> Variants:
        every = (dict(zip(options, each, strict=True)) for each in product(*options.values()))
        found = (_without_hidden(step, changed(step.opening_settings, each)) for each in every)
        return cls(step, options, list(dict.fromkeys([step.opening_settings, *found])))

    def number(self, settings: Any, changes: Mapping[str, Any]) -> int | None:
        """The variant that these changes lead to, if it was exported."""
        others = {name: value for name, value in changes.items() if name != self.step.live}
        wanted = _without_hidden(self.step, changed(settings, others))
        return self.settings.index(wanted) if wanted in self.settings else None

    @property
    def left_out(self) -> Iterable[Control]:
        opening = self.step.opening_settings
        for name, control in controls(opening).items():
            if name != self.step.live and name not in self.options and control.when(opening):
                yield control


def _values(step: Step[Any], name: str, control: Control) -> list[Any]:
    values = list(control.values)
    if len(values) <= FEW:
        return values
    if control.folded:
        return []
    wanted = [values[0], values[-1], getattr(step.opening_settings, name)]
    wanted += [preset[name] for preset in step.presets.values() if name in preset]
    if len(set(wanted)) < 3:
        wanted.append(values[len(values) // 2])
    return [value for value in values if value in wanted]


def _without_hidden(step: Step[Any], settings: Any) -> Any:
    """A control that is not shown changes nothing, so it needs no variants."""
    hidden = [name for name, control in controls(settings).items() if not control.when(settings)]
    return changed(settings, {name: getattr(step.opening_settings, name) for name in hidden})
