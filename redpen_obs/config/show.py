"""Reads a show file: the title, the people, the terms and the prepared claims."""

import json
from pathlib import Path
from typing import Any

from redpen_obs.config.load import LIMIT_BYTES, parse_toml
from redpen_obs.config.problems import validated
from redpen_obs.errors import RedPenError
from redpen_obs.records import Context
from redpen_obs.text.decode import read_table, read_text

FORMAT = 1
CLAIM_HEADERS = ("claim", "claims", "text", "statement")


def read_show(path: Path) -> Context:
    """TOML or JSON. `prepared` is a list of claims, or the name of a CSV file beside it."""
    text = read_text(path, LIMIT_BYTES)
    data = _json(text, path) if text.lstrip().startswith("{") else parse_toml(text, path, FORMAT)
    if isinstance(data.get("prepared"), str):
        data["prepared"] = claims_in(read_text(path.parent / data["prepared"], LIMIT_BYTES))
    return validated(Context, data, str(path))


def claims_in(text: str) -> list[str]:
    """The column of a table that is headed "claim", or else one claim a line."""
    rows = read_table(text)
    for number, row in enumerate(rows[:10]):
        names = [cell.strip().lower() for cell in row]
        if column := [names.index(name) for name in CLAIM_HEADERS if name in names]:
            if len(names) == 1:  # A list under a heading: its commas are not separators.
                return _lines(text)[number + 1 :]
            cells = [cell.strip() for row in rows[number + 1 :] for cell in row[column[0] : column[0] + 1]]
            return [cell for cell in cells if cell]
    return _lines(text)


def _lines(text: str) -> list[str]:
    lines = [line.strip().strip(" \t,;") for line in text.splitlines()]
    return [
        line[1:-1].replace('""', '"').strip() if line[0] == line[-1] == '"' else line
        for line in lines
        if line
    ]


def _json(text: str, path: Path) -> dict[str, Any]:
    try:
        data: dict[str, Any] = json.loads(text)
    except ValueError as error:
        raise RedPenError(f"{path} is not valid JSON: {error}.", "Mend that line.") from None
    return data
