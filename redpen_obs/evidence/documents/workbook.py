"""Reads Excel workbooks, with figures as the cells show them."""

import datetime
import re

import openpyxl

from redpen_obs.evidence.documents import office
from redpen_obs.evidence.documents.outline import Outline

MAX_COLUMNS = 500


def read(data: bytes, name: str, outline: Outline) -> None:
    book = openpyxl.load_workbook(office.package(data, name), read_only=True, data_only=True)
    if book.properties.title:
        outline.about["title"] = book.properties.title
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # Many programs write a wrong size.
        unnamed = re.fullmatch(r"(Sheet|Tabelle|Feuil|Hoja|Foglio|Blad|Planilha) ?\d*", sheet.title)
        outline.heading(2, "" if unnamed else sheet.title)
        outline.table(
            [[_shown(cell.value, cell.number_format) for cell in row[:MAX_COLUMNS]] for row in sheet.rows]
        )


def _shown(value: object, number_format: str | None) -> str:
    style = number_format or ""
    if isinstance(value, datetime.datetime):
        return value.strftime(
            "%Y-%m-%d" if "d" in style.lower() else "%Y-%m" if "m" in style.lower() else "%Y"
        )
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    percent = "%" in re.sub(r'"[^"]*"|\\.', "", style)
    digits = f"{value * (100 if percent else 1):.10f}".rstrip("0").rstrip(".")
    if re.fullmatch(r"-?[1-9]\d*\.\d{5,}", digits):
        digits = f"{float(digits):.4f}".rstrip("0").rstrip(".")
    currency = re.search(r"[€£¥]|(?<!\[)\$", style)
    return f"{currency[0] if currency else ''}{digits}{'%' if '%' in style else ''}"
