"""Reads the text files that people bring, however their programs saved them."""

import codecs
import csv
import io
import re
import stat
import unicodedata
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path

from redpen_obs.errors import RedPenError

LIMIT_BYTES = 20_000_000
SEPARATORS = "\t,;|"

_SAMPLE = 50_000
_MARKS = {  # UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_DOCUMENTS = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "an Office document or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"{\\rtf": "a rich-text document",
}
# An encoding, letters that are common in its language, and the least share of them that shows it.
_EAST_ASIAN = [
    ("cp932", "[ぁ-ヿ]", 0.25),
    ("euc_jp", "[ぁ-ヿ]", 0.25),
    ("cp949", "[이다는의에가을를은한고하로지기서도사인수대자리시정국어일있니했습요만년]", 0.25),
    ("gb18030", "[的是一不了在人有我他这中大国个上们来为和年到说时要会万]", 0.12),
    ("big5", "[的是一不了在人有我他這中大國個上們來為和年到說時要會萬]", 0.12),
    ("euc_kr", "[가-힣]", 0.95),
]
_ALPHABETS = ["cp1251", "koi8_r", "cp1253", "cp1255", "cp1256", "cp874", "cp1250", "mac_roman", "cp1252"]

_LINE_END = re.compile(r"\r\r?\n|[\r\v\f\x85\u2028\u2029]")
_CONTROL = re.compile(r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f]")
_UNREADABLE = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f\ue000-\uf8ff\ufffd]")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_STRAY_BYTE = re.compile(r"[\udc80-\udcff]")
# What Western text never does: runs of accented letters, a capital or a sign inside a word, unassigned bytes.
_NOT_WESTERN = re.compile(r"[À-ÿ]{3,}|[a-z][À-ÞŽŸŒ]|[a-z][¡-¬¯-³¹¼-¿][a-z]|[¡-ÿ]{4,}|\ufffd")

csv.field_size_limit(LIMIT_BYTES)  # The default refuses a long speech in one cell.


def read_text(path: Path, limit_bytes: int = LIMIT_BYTES) -> str:
    """The text of a file, as `decode` gives it. Refuses one that is missing, a folder or too large."""
    try:
        if stat.S_ISDIR(path.stat().st_mode):
            raise RedPenError(f"{path} is a folder.", "Choose a file inside it.")
        with path.open("rb") as file:
            data = file.read(limit_bytes + 1)
    except FileNotFoundError:
        raise RedPenError(f"{path} does not exist.", "Check the name and the folder.") from None
    except OSError as error:
        raise RedPenError(
            f"{path} cannot be read: {error.strerror}.",
            "Close any program that has it open, and check that you may read it.",
        ) from None
    if len(data) > limit_bytes:
        raise RedPenError(
            f"{path.name} is too large: the limit is {limit_bytes / 1e6:g} MB.",
            "Split it into smaller files.",
        )
    return decode(data, path.name)


def decode(data: bytes, name: str) -> str:
    """Text with `\\n` line ends and no byte-order mark or control character. `name` is for messages."""
    for signature, kind in _DOCUMENTS.items():
        if data.startswith(signature):
            raise RedPenError(f"{name} is {kind}, not plain text.", "Save it as plain text or CSV.")
    text = _decode_wide(data) or _decode_narrow(data)
    # A crash leaves zeros after the text, and DOS tools an end-of-file mark.
    text = text.rstrip("\x00\x1a") or text
    if not _is_readable(text):
        raise RedPenError(f"{name} is a binary file, not text.", "Choose a text file, or save it as UTF-8.")
    text = _CONTROL.sub("", _LINE_END.sub("\n", text)).replace("\ufeff", "")
    if not text.strip():
        raise RedPenError(f"{name} is empty.", "Choose a file with text in it.")
    return _composed(text)


def read_table(text: str) -> list[list[str]]:
    """The rows of separated values, with cells trimmed and empty rows dropped. Rows may differ in length."""
    text = _LINE_END.sub("\n", text).lstrip("\n")
    if declared := re.match(r'"?sep=(.)"?[,;\t ]*\n', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(SEPARATORS, key=lambda candidate: _regularity(text[:_SAMPLE], candidate))
    rows = ([cell.strip() for cell in row] for row in _rows(text, separator))
    return [row for row in rows if any(row)]


def _rows(text: str, separator: str) -> list[list[str]]:
    """Quoted as spreadsheets quote, or else line by line, so that a stray quote swallows no other row."""
    with suppress(csv.Error, ValueError):
        return list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True))
    return [_row(line, separator) for line in text.split("\n")]


def _row(line: str, separator: str) -> list[str]:
    with suppress(csv.Error, ValueError):
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True), [])
    return line.split(separator)


def _regularity(sample: str, separator: str) -> float:
    """How well a separator cuts the first rows into equal numbers of cells, from 0 to about 1."""
    rows = list(islice((row for row in _rows(sample, separator) if any(row)), 50))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.0
    first_row_is_cut = len(rows[0]) > 1
    # A comma in a sentence has a space after it; a separator seldom has.
    tight = sample.count(separator + " ") < sample.count(separator) / 2
    return (max(widths.values()) + widths.total()) / len(rows) / 2 + 0.3 * first_row_is_cut + 0.1 * tight


def _composed(text: str) -> str:
    """Joins accents and Korean syllables, which macOS may store in parts."""
    if unicodedata.is_normalized("NFC", text):
        return text
    # Word by word, since a flood of accents would take quadratic time.
    return re.sub(r"\S{1,200}", lambda word: unicodedata.normalize("NFC", word[0]), text)


def _is_readable(text: str) -> bool:
    sample = text[:_SAMPLE]
    return len(_UNREADABLE.findall(sample)) <= len(sample) * 0.02 + (len(sample) > 8)


def _decode_wide(data: bytes) -> str | None:
    """UTF-16 or UTF-32, told by its mark or by which byte order gives more spaces and Latin letters."""
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    sample = data[:_SAMPLE]
    zeros = sample.count(0)
    narrow = sample.replace(b"\x00", b"").decode("utf-8", "replace")
    if not zeros or (zeros < len(sample) / 4 and _is_readable(narrow)):  # UTF-8 with a stray zero or two.
        return None
    readings = {encoding: sample.decode(encoding, "replace") for encoding in _MARKS.values()}
    plain = {name: len(re.findall(r"[\n -~]", text)) for name, text in readings.items() if _is_readable(text)}
    best = max(plain, key=plain.__getitem__, default=None)
    return data.decode(best, "replace") if best and plain[best] > len(readings[best]) * 0.01 else None


def _decode_narrow(data: bytes) -> str:
    text = data.decode("utf-8", "surrogateescape")
    if not (first_stray := _STRAY_BYTE.search(text)):
        return text
    start = max(0, first_stray.start() - _SAMPLE // 2)
    sample = text[start : start + _SAMPLE]
    if len(_STRAY_BYTE.findall(sample)) * 3 <= len(_NOT_ASCII.findall(sample)):
        # UTF-8 into which something was pasted from an older Windows program.
        return text.translate({0xDC00 + n: bytes([n]).decode("cp1252", "replace") for n in range(128, 256)})
    return data.decode(_legacy_encoding(sample.encode("utf-8", "surrogateescape")), "replace")


def _legacy_encoding(sample: bytes) -> str:
    """Prefers Windows-1252 where it makes sense: statistical detectors often misread short English."""
    sample = b"\n".join(line for line in sample.splitlines() if not line.isascii())
    western = sample.decode("cp1252", "replace")
    for encoding, letters, least in _EAST_ASIAN:
        if _share(letters, sample, encoding) >= least:
            return "cp949" if encoding == "euc_kr" else encoding
    if len("".join(_NOT_WESTERN.findall(western))) <= len(_NOT_ASCII.findall(western)) * 0.15:
        return "cp1252"
    if re.search(r"[a-z][³¹¿][a-z]", western) and not re.search(r"[À-ÿ]{4}", western):
        return "cp1250"  # Polish letters, which the detector below misses.
    from charset_normalizer import from_bytes

    guess = from_bytes(sample, cp_isolation=_ALPHABETS).best()
    return guess.encoding if guess else "cp1252"


def _share(letters: str, sample: bytes, encoding: str) -> float:
    """How much of what is not ASCII reads as these letters. Too little to tell counts as none."""
    text = sample.decode(encoding, "replace")
    total = len(re.findall(r"[^\W\x00-\x7f]|\ufffd", text))
    return len("".join(re.findall(letters, text))) / total if total >= 3 else 0.0
