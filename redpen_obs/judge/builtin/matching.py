"""Whether a document's value is of the same subject and measure as a claim."""

import re
from dataclasses import dataclass
from functools import lru_cache

from redpen_obs.judge.builtin import words
from redpen_obs.judge.builtin.entries import Entry, Figure, label_terms
from redpen_obs.judge.builtin.words import DOCUMENT, MEASURES, QUALIFIERS, VARIANTS, Terms, terms

MAX_NAME_WORDS = 6
_STRICT = QUALIFIERS | VARIANTS | MEASURES


@dataclass(frozen=True)
class Question:
    """What a claim asks of a document."""

    terms: Terms
    names: frozenset[str]
    owner: str
    """The place whose value is wanted."""
    text: str


@dataclass(frozen=True)
class Match:
    figure: Figure
    subject: frozenset[str]
    score: float
    firm: bool
    """Plainly the same measure. A match that is not firm may confirm a claim, but never refutes one."""
    unexplained: frozenset[str]
    """Words of the claim that the document lacks, so that only a reading of both can tell."""


@lru_cache(maxsize=1000)
def name_in(title: str) -> frozenset[str]:
    """The name of what a title is about: "South Sudan" in "South Sudan briefing 2024", none in "Costs"."""
    bare = re.sub(r"\(.*?\)|\d+|\.\w{2,4}$", " ", title.replace("_", " "))
    return words.names(bare) - DOCUMENT - MEASURES


def subject_named(question: Question, entry: Entry) -> frozenset[str] | None:
    """The claim's terms that name the entry's subject. None if it is about something else."""
    asked = question.terms.all
    title = name_in(entry.evidence.title)
    headings = [name_in(heading) for heading in entry.evidence.section.split(" > ")]
    places = {term for name in (title, *headings[:-1]) for term in name if words.is_place(term)}
    if entry.cells:
        subject = label_terms(entry.cells[0]).needed - DOCUMENT
        named = subject <= asked and (bool(subject & question.names) or places <= asked or not places)
    elif len(title) > MAX_NAME_WORDS or (title and not places and title & asked):
        subject = title & asked
        named = bool(subject & question.names)
    elif title <= asked:
        subject, named = title, places <= asked
    else:  # A briefing on several subjects gives each a heading.
        subject = next((name for name in headings if name and name <= question.names), frozenset())
        named = bool(subject) and not title & places and places <= asked
    own_places = set(filter(words.is_place, subject))
    return subject if named and (not own_places or question.owner in own_places) else None


def surroundings(entry: Entry) -> frozenset[str]:
    """Terms that an entry accounts for without being about them."""
    outer = terms(entry.evidence.section.rpartition(" > ")[0].replace(">", " ")).all - {"gdp"}
    called = re.findall(r"(?im)\bname: (.{1,60})$", entry.evidence.text[:1000]) if not entry.cells else []
    return outer | terms(" . ".join([entry.evidence.title, *entry.cells, *called])).all


def labels(entry: Entry, item: str = "") -> list[Terms]:
    """What names the measure, outermost first."""
    keys = [label_terms(key) for key in entry.key.split(": ")]
    cells = [label_terms(cell) for cell in entry.cells[1:]]
    if any(key.needed for key in keys):  # The column names the measure, and the row at most narrows it.
        cells = [Terms(cell.needed & QUALIFIERS, cell.all) for cell in cells]
    # A heading such as "Waste and recycling" is named by its first half.
    heading = label_terms(re.sub(r" and \w+", "", entry.heading)) | label_terms(entry.heading).optional
    return [Terms(heading.needed - DOCUMENT, heading.all), *cells, *keys, label_terms(item)]


def match(question: Question, figure: Figure, rivals: frozenset[str]) -> Match | None:
    """`rivals` are the names of the other documents at hand."""
    entry, asked = figure.entry, question.terms
    subject = subject_named(question, entry)
    item = label_terms(figure.item)
    by_item = subject is None and _names_item(question, figure, rivals)
    if subject is None and not by_item:
        return None
    subject = subject or frozenset()
    levels = [level - subject for level in labels(entry, figure.item)]
    if not figure.listed and entry.key and not by_item and levels[-1].needed <= words.names(figure.item):
        levels[-1] = item.optional  # "Highest point: Mount Fuji 3,776 m" may be asked for by either name.
    aside = terms(figure.aside)
    if not figure.item and figure.listed and not figure.quantity.is_time:
        levels[-1] = aside
    elif not entry.key and not figure.quantity.unit and aside.needed & asked.needed - levels[0].all:
        levels = [levels[0].optional, terms(figure.aside.partition("(")[0])]  # "18 regions" names itself.
    known = frozenset().union(*(level.all for level in levels), aside.all, surroundings(entry))
    if figure.quantity.unit == "%" and re.search(r"\bof (?:\S+ ){0,3}population", question.text):
        known |= {"popul"}
    unexplained = asked.needed - known
    if (
        unexplained & (question.names | _STRICT)
        or len(unexplained) > 1
        or any(t[0].isdigit() for t in unexplained)
    ):
        return None
    if (asked.needed & QUALIFIERS) - frozenset().union(*(level.all for level in levels), aside.all):
        return None
    firm = _covers(asked.all - subject, levels, figure, by_item)
    if firm is None:
        return None
    unsaid = (known & VARIANTS) - asked.all - surroundings(entry)
    needed = frozenset().union(*(level.needed for level in levels))
    score = len(needed & asked.all) + 0.3 * len(known & asked.all) - 0.2 * len(needed - asked.all)
    score -= 2 * (len(unexplained) + by_item)
    return Match(
        figure, subject or item.needed, round(score, 3), firm and not unsaid and not unexplained, unexplained
    )


def _names_item(question: Question, figure: Figure, rivals: frozenset[str]) -> bool:
    """Whether the claim is about a named thing within the line, such as a mountain or a city."""
    name = label_terms(figure.item).needed
    is_name = bool(name) and name <= words.names(figure.item) and figure.quantity.unit != "%"
    return is_name and name <= question.names and not name & rivals and not any(map(words.is_place, name))


def _covers(asked: frozenset[str], levels: list[Terms], figure: Figure, by_item: bool) -> bool | None:
    """Whether the claim firmly (True) or loosely (False) names the measure; None if it names another."""
    if by_item:
        return not figure.listed
    named = [level.needed for level in levels if level.needed]
    if not named:  # Such as "Residents: 5,000".
        return True if any(level.all & asked - words.LIGHT for level in levels) else None
    own, outer = named[-1], frozenset().union(*named[:-1]) - named[-1]
    if (own | outer) & QUALIFIERS - asked:
        return None
    if not own & asked:
        return None
    if outer and not outer & asked:
        is_share_of_subject = figure.quantity.unit == "%" and not (own | outer) & _STRICT
        if not is_share_of_subject:
            return None if own <= _STRICT or outer & MEASURES else own <= asked and not figure.listed
    if own - asked - VARIANTS:
        return None if (own - asked) & MEASURES and not own & asked - MEASURES else False
    return not (outer & MEASURES - asked - {"product", "popul"}) and all(level & asked for level in named[1:])
