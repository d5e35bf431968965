"""Rewrite a date from another language, or from a tool's own style, in a form that pandas reads."""

import re

# How each month's name starts in English, German, French, Spanish, Portuguese, Italian and Dutch.
MONTHS = {
    "jan": "jan|jän|ene|gen",
    "feb": "feb|f[eé]v",
    "mar": "m[aä]r|mrz|maart|mrt",
    "apr": "a[pvb]r",
    "may": "ma[yig]|mei",
    "jun": "jun|juin|giu",
    "jul": "jul|juil|lug",
    "aug": "aug|ao[uû]|ago",
    "sep": "se[pt]",
    "oct": "o[cktu]t",
    "nov": "nov",
    "dec": "d[eé][cz]|dic",
}
REWRITES = [
    (r"^[^\W\d]+\.?, (?=\d)", ""),  # Mo, 09.03.2026
    (r"^(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]", r"\1-\2-\3"),
    (r"gmt([+-]\d{4}).*", r"\1"),  # JavaScript
    *(
        (
            rf"^(\d\d?)\.?(?: de)?[- ]?(?:{starts})[^\W\d]*\.?(?: de)?[- ]?(\d{{4}}):?",
            rf"\1 {month} \2 ",
        )
        for month, starts in MONTHS.items()
    ),
]
_COMPILED = [(re.compile(pattern, re.IGNORECASE), plain) for pattern, plain in REWRITES]


def in_english(written: str) -> str:
    for pattern, plain in _COMPILED:
        written = pattern.sub(plain, written)
    return written.strip()
