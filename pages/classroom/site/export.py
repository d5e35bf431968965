"""Write the course as a static site, from the app's own scenes and script."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import vl_convert

from pages.parts.picture import Picture
from pages.parts.scene import Card, Reading, Step
from pages.steps import course, welcome

from . import documents, payload
from .variants import Variants

HERE = Path(__file__).parent
PARTS = HERE.parents[1] / "parts"
# It marks a folder as one that an export may write over.
SCRIPT = "playground.js"


def command(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser("ab-playground export", description=__doc__)
    parser.add_argument("folder", type=Path, help="a new or empty folder, or an earlier export")
    folder = parser.parse_args(arguments).folder
    if (
        folder.exists()
        and not (folder / SCRIPT).exists()
        and (folder.is_file() or any(folder.iterdir()))
    ):
        parser.error(f"{folder} already holds other files. Name a new or empty folder.")
    export(folder)
    print(f"Open {folder / 'index.html'}, or copy the folder to any web host.")


def export(folder: Path) -> None:
    (folder / "frames").mkdir(parents=True, exist_ok=True)
    for name, text in _files():
        (folder / name).write_text(text, encoding="utf-8")


def _files() -> Iterator[tuple[str, str]]:
    # A page in a folder may not load a module, so the app's script loses its export.
    script = _read(PARTS / "browser.js").replace("export default function (", "function follow(")
    yield SCRIPT, script + _read(HERE / "site.js")
    yield "style.css", _read(PARTS / "style.css") + _read(HERE / "site.css")
    vega = vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")
    yield "vega.js", f"(() => {{{vega}\n}})();"  # Its names must not meet our script's.
    yield f"{documents.HOME}.html", documents.home()
    yield f"frames/{documents.HOME}-0.js", _cards(welcome.cards())
    yield f"{documents.GLOSSARY}.html", documents.glossary()
    yield f"{documents.APP}.html", documents.app()
    for screen in course.PATH:
        name = documents.file_name(screen)
        if isinstance(screen, Reading):
            yield f"{name}.html", documents.reading(screen)
            yield f"frames/{name}-0.js", _cards(screen.cards())
        elif isinstance(screen, Step):
            variants = Variants.of(screen)
            yield f"{name}.html", documents.step(variants)
            for number, settings in enumerate(variants.settings):
                yield f"frames/{name}-{number}.js", payload.of_step(variants, settings)


def _cards(cards: Sequence[Card]) -> str:
    return payload.script([Picture.of([card.chart]) for card in cards])


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8")
