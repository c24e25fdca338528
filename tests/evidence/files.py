"""Makes small documents in the binary formats."""

import io

import openpyxl


def saved(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def xlsx(rows, *, sheet="Sheet1", formats=()):
    book = openpyxl.Workbook()
    book.active.title = sheet
    for row in rows:
        book.active.append(row)
    for cell, style in formats:
        book.active[cell].number_format = style
    return saved(book)


def pdf(*lines):
    """One page. A line is text, or a list of cells to set in columns. With no lines it is like a scan."""
    drawn = "".join(
        f"BT /F 11 Tf {72 + 130 * column} {740 - 16 * row} Td ({cell}) Tj ET\n"
        for row, line in enumerate(lines)
        for column, cell in enumerate([line] if isinstance(line, str) else line)
    )
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    body, table = "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{body}{table}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF".encode()
