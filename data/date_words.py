"""Rewrite a date from another language, or from a tool's own style, in a form that pandas reads."""

import re

# How each month's name starts in English, German, French, Spanish, Portuguese, Italian, Dutch
# and Russian.
MONTHS = {
    "jan": "jan|jän|ene|gen|янв",
    "feb": "feb|f[eé]v|фев",
    "mar": "m[aä]r|mrz|maart|mrt|мар",
    "apr": "a[pvb]r|апр",
    "may": "ma[yig]|mei|ма[йя]",
    "jun": "jun|juin|giu|июн",
    "jul": "jul|juil|lug|июл",
    "aug": "aug|ao[uû]|ago|авг",
    "sep": "se[pt]|сен",
    "oct": "o[cktu]t|окт",
    "nov": "nov|ноя",
    "dec": "d[eé][cz]|dic|дек",
}
REWRITES = [
    (r"^[^\W\d]+\.?, (?=\d)", ""),  # Mo, 09.03.2026
    (r"^(\d{4}) ?[年년.] ?(\d\d?) ?[月월.] ?(\d\d?) ?[日일.]", r"\1-\2-\3"),
    (r"gmt([+-]\d{4}).*", r"\1"),  # JavaScript
    *(
        (
            rf"^(\d\d?)\.?(?: de)?[- ]?(?:{starts})[^\W\d]*\.?(?: de)?[- ]?(\d{{4}})(?::| г\.,?)?",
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
