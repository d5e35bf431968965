"""What one variant of a step sends to the static site's script: charts, words and controls."""

import json
from collections.abc import Sequence
from html import escape
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pages.parts import markup, reel, vega
from pages.parts.picture import Picture
from pages.parts.settings import Switch, controls

from .variants import Variants


def of_step(variants: Variants, settings: Any) -> str:
    step = variants.step
    values, live = reel.stops(step, settings), step.live_control(settings)
    film = reel.film(step, settings, values)
    current = values.index(getattr(settings, step.live)) if values else 0
    return script(
        film.pictures,
        step.key,
        words=markup.frames(step.key if values else "", film.words, current),
        controls=_controls(variants, settings),
        value=live and live.text(values[current]),
    )


def script(pictures: Sequence[Picture], scene: str = "", **more: object) -> str:
    """A script, and not JSON, because a page in a folder may not fetch a file."""
    charts = [
        {
            "alt": each.alt,
            "spec": vega.specification(each.canvas, scene=scene),
            "tables": {kind: _columns(table) for kind, table in each.tables.items()},
        }
        for each in pictures
    ]
    return f"site.show({json.dumps({'scene': scene, 'charts': charts, **more}, separators=(',', ':'))});"


def _columns(table: pa.Table) -> dict[str, Any]:
    """Text is sent once and numbered. Numbers keep more digits than a screen can show."""
    columns: dict[str, Any] = {}
    for name, column in zip(table.column_names, table.combine_chunks().columns, strict=True):
        if pa.types.is_string(column.type):
            words = pc.unique(column)
            columns[name] = {
                "words": words.to_pylist(),
                "values": pc.index_in(column, words).to_pylist(),
            }
        else:
            columns[name] = {
                "values": [None if x is None else _short(x) for x in column.to_pylist()]
            }
    return columns


def _short(number: float) -> float:
    return int(number) if number == int(number) else float(f"{number:.5g}")


def _controls(variants: Variants, settings: Any) -> str:
    main, folded = "", ""
    for name, values in variants.options.items():
        control = controls(settings)[name]
        if not control.when(settings):
            continue
        buttons = "".join(
            f'<label><input type="radio" name="{name}" data-variant="{variants.number(settings, {name: value})}"'
            f"{' checked' * (value == getattr(settings, name))}> "
            f"{('No', 'Yes')[value] if isinstance(control, Switch) else escape(control.show(value))}</label>"
            for value in values
        )
        group = f"<fieldset><legend>{escape(control.label)}</legend>{buttons}</fieldset>"
        main, folded = (main, folded + group) if control.folded else (main + group, folded)
    return main + _presets(variants, settings) + (folded and markup.fold("More settings", folded))


def _presets(variants: Variants, settings: Any) -> str:
    step, buttons = variants.step, ""
    for label, changes in step.presets.items():
        live, value = step.live_control(settings), changes.get(step.live)
        number = variants.number(settings, changes)
        if number is not None and (value is None or value in reel.stops(step, settings)):
            moves = (
                f' data-value="{escape(live.text(value))}"' if live and value is not None else ""
            )
            buttons += (
                f' <button class="button" data-variant="{number}"{moves}>{escape(label)}</button>'
            )
    return f"<p>Try this:{buttons}</p>" if buttons else ""
