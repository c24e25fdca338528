"""Splits text into sentences, by rule, in time proportional to its length.

A sentence ends at a stop, at the end of a paragraph or list item, and at the end of a line unless the line
was only wrapped there.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

Span = tuple[int, int]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_BEFORE_A_NAME = _words(
    "mr mrs ms mx messrs dr prof sen rep gov gen lt col sgt capt cmdr adm maj cpl pvt rev hon pres amb supt "
    "atty det insp fr mt ft mme mlle sra srta v vs e.g i.e cf viz approx incl esp z.b bzw ca"
)
_BEFORE_A_NUMBER = _words(
    "no nos nr fig figs vol vols p pp art sec ch para est c op ed pop avg max min tel rs "
    "jan feb mar apr jun jul aug sep sept oct nov dec"
)
_MAY_END = _words(
    "etc inc ltd co corp bros jr sr st ave blvd rd dept univ assn govt al ph.d lb lbs oz sq hr hrs yr yrs "
    "jan feb apr aug sep sept oct nov dec mon tue tues thu thurs fri calif fla ariz colo conn mich minn tenn"
)
_OPENERS = _words(
    "A After All Also Although An And Are As At Because Before Both But By Did Do Does Each Even Every "
    "For From He Her Here His How However I If In Is It Its Last Let Many Meanwhile More Most My No Not "
    "Now On Only Our Over She Since So Some Thank That The Their Then There These They This Those Today "
    "Was We Well What When Where Which While Who Why With Yes Yet You Your"
)
_LEADS_ON = _words(
    "a an the of to in on at by for from with and or but than as into between whose its their our your my "
    "is are was were has have had"
)

_CLOSERS = "\"'”’»)]}*_」』）》】"
_QUOTES = "\"'“‘«([{*_¿¡"
_STOP = re.compile(
    r"(?P<stop>[.!?…。！？｡؟।]+(?: \.(?!\w))*)"
    rf"(?:[{re.escape(_CLOSERS)}]|[ \xa0]»|\[\^?\d{{1,3}}\])*"  # Closing quotes, and footnote marks.
)
_WORD_BEFORE = re.compile(r"[\w.]*$")
_WORD_AFTER = re.compile(rf"(\s*)[{re.escape(_QUOTES)}\s]{{0,4}}(\w{{1,30}}|\S?)(\.?)")
_DOTTED = re.compile(r"(?:[^\W\d_]\.)+[^\W\d_]")
_DOTTED_DATE = re.compile(r"\d{4}\. ?\d\d?\. ?\d\d?\.")  # As Korean writes it.
_ITEM = re.compile(r"\s*(?:[-*+•·▪‣◦–—]|#{1,6}|\(?\d{1,3}[.)]|\(?[a-z]\))[ \t]+(?=\S)")
_PARAGRAPH = re.compile(r"(?:^[^\S\n]*\S.*\n?)+", re.MULTILINE)
_LINE = re.compile(r".+")
_CJK = re.compile(r"[ぁ-ヿ㐀-鿿가-힣]")
_QUOTATIVE = re.compile(r"\s?(?:이?라고|라는|라며|하고|고\s|며\s|と|って)")


def split(text: str) -> list[str]:
    """The sentences, each verbatim: one from a wrapped paragraph keeps its line breaks."""
    return [text[start:end] for start, end in spans(text)]


def spans(text: str) -> list[Span]:
    """Where each sentence starts and ends. Only white space and list markers lie outside them."""
    found = []
    for block_start, block_end in _blocks(text):
        block = text[block_start:block_end]
        for start, end in pairwise([0, *_ends(block), len(block)]):
            piece = block[start:end]
            if words := piece.strip():
                first = block_start + start + piece.index(words[0])
                found.append((first, first + len(words)))
    return found


def ends_sentence(text: str) -> bool:
    """Whether speech that has got this far is a whole sentence. "Dr.", "the U.S." and "well..." are not."""
    tail = text.rstrip()[-60:]
    stop = next((match for match in _STOP.finditer(tail) if match.end() == len(tail)), None)
    if stop is None or _is_ellipsis(stop["stop"]):
        return False
    word = _word_before(tail, stop.start())
    if stop["stop"] != "." or word.lower() in ("a.m", "p.m"):
        return True
    return not (word.lower() in _BEFORE_A_NAME or word == "St" or (_is_initials(word) and word != "I"))


def leads_on(text: str) -> bool:
    """Whether the last word needs another after it, as "of" and "the" do, or has a comma."""
    last = text[-20:].split()[-1:]
    return bool(last) and (last[0] in _LEADS_ON or last[0].endswith((",", "、", "，")))


def opens_sentence(text: str) -> bool:
    """Whether the first word has a capital that it would not have in mid-sentence, as "The" does."""
    word = _word_after(text, 0)[1]
    return word in _OPENERS and word != "I"


def _blocks(text: str) -> Iterator[Span]:
    """Runs of lines across which a sentence may go on, without their list markers."""
    for paragraph in _PARAGRAPH.finditer(text):
        matches = list(_LINE.finditer(text, *paragraph.span()))
        wraps = _wraps([match[0].strip() for match in matches])
        start = None
        for line, wrapped in zip(matches, [*wraps, False], strict=True):
            if start is None:
                marker = _ITEM.match(text, *line.span())
                start = marker.end() if marker else line.start()
            if not wrapped:
                yield start, line.end()
                start = None


def _wraps(lines: list[str]) -> list[bool]:
    """For each break in a paragraph, whether the line only ran out of room."""
    if len(lines) < 2:
        return []
    pairs = list(pairwise(lines))
    width = max(map(_width, lines))
    cased = not lines[0][0].islower() or ends_sentence(lines[-1])
    certain = [leads_on(line) or (cased and _starts_small(following)) for line, following in pairs]
    full = [_width(line) + _width(following.split()[0]) >= width * 0.8 for line, following in pairs]
    filled = all(full) and (50 <= width <= 130 or bool(_CJK.search(lines[0]))) and ends_sentence(lines[-1])
    wrapped = filled or sum(certain) * 4 >= len(pairs)
    return [
        not (line.startswith("#") or line.endswith(("다", "요")) or _ITEM.match(following))
        and (sure or (wrapped and is_full and not opens_sentence(following)))
        for (line, following), sure, is_full in zip(pairs, certain, full, strict=True)
    ]


def _width(line: str) -> int:
    return len(line) + len(_CJK.findall(line))


def _starts_small(line: str) -> bool:
    """Whether the first word is all in small letters, which "iPhone" is not."""
    return _word_after(line, 0)[1].islower()


def _ends(block: str) -> Iterator[int]:
    cased = not block.islower()
    for stop in _STOP.finditer(block):
        # An opening quote straight after the stop belongs to the next sentence.
        end = (
            stop.end("stop") if re.match(r'"[A-Z]', block[stop.end("stop") : stop.end() + 1]) else stop.end()
        )
        if _is_end(block, stop, cased):
            yield end


def _is_end(text: str, stop: re.Match[str], cased: bool) -> bool:
    mark, before = stop["stop"], _word_before(text, stop.start())
    spaced, after, dotted = _word_after(text, stop.end())
    quoted = stop.end() > stop.end("stop")
    if quoted and _QUOTATIVE.match(text, stop.end()):
        return False
    if mark[-1] in "。！？｡؟।":
        return True
    if not after or after in ",;:":
        return False
    if _is_ellipsis(mark):
        return spaced and opens_sentence(after)
    if not spaced and not _lacks_space(before, after, dotted):
        return False
    if mark != ".":
        return not (after.islower() and cased)
    opens = after in _OPENERS and not (dotted and len(after) == 1)
    word = before.lower()
    if word in _BEFORE_A_NAME and (before.istitle() or word not in ("gen", "rep", "ft", "ms", "ca", "det")):
        return False
    if word in _BEFORE_A_NUMBER and after[0].isdigit():
        return False
    if word in _MAY_END or _is_initials(before):
        return opens
    if before[-1:].isdigit() and _is_in_date(text, stop.start()):
        return False
    # After an unknown short word, a small letter says that it was an abbreviation.
    return not (after.islower() and cased and (len(before) <= 3 or quoted))


def _lacks_space(before: str, after: str, dotted: bool) -> bool:
    """Tells "enforce them.On behalf" from "3.5", "example.com" and "Node.JS"."""
    if _CJK.match(before[-1:]) and _CJK.match(after):
        return True
    if dotted or not (after.istitle() and after.isalpha()) or after in ("Com", "Org", "Net", "Gov"):
        return False
    return after in _OPENERS or (len(after) > 1 and "." not in before and not before[-1:].isupper())


def _is_in_date(text: str, position: int) -> bool:
    dates = _DOTTED_DATE.finditer(text, max(0, position - 12), position + 12)
    return any(date.start() < position < date.end() for date in dates)


def _word_before(text: str, position: int) -> str:
    match = _WORD_BEFORE.search(text[max(0, position - 16) : position])
    return match[0].lstrip("._") if match else ""


def _word_after(text: str, position: int) -> tuple[bool, str, bool]:
    """Whether a space comes first, the next word, and whether a full stop follows it."""
    match = _WORD_AFTER.match(text, position)
    assert match  # Every part of the pattern may be empty.
    return bool(match[1]), match[2], bool(match[3])


def _is_initials(word: str) -> bool:
    return (len(word) == 1 and word.isupper()) or bool(_DOTTED.fullmatch(word) and not _CJK.search(word))


def _is_ellipsis(mark: str) -> bool:
    return mark[-1] == "…" or (mark[-1] == "." and mark.count(".") >= 3)
