"""Just enough English grammar to find a subject and to split a compound claim."""

import re

NAME = (
    r"(?:[A-ZÀ-Þ][\w&-]*(?:\.[A-Z])*(?:(?<=\.[A-Z])\.|['’](?!s\b|ve\b|ll\b|re\b|d\b|m\b|t\b)\w+)?)"
    r"(?: (?:of |de |of the )?[A-ZÀ-Þ][\w&-]*)*"
)
_PLAIN_VERB = (
    r"(?:is|are|was|were|has|have|had|does|did|do|can|cannot)(?:n['’]t)?|can['’]t|rose|fell|grew|went|hit|"
    r"won|lost|cut|spent|paid|made|took|sold|built|got|became|left|shrank|ran|gave|spends|pays|makes|"
    r"produces|owns|owes|employs|earns|kills|gets|remains|stands|reduces|prevents|"
    r"(?!hundred|united|need|speed)[a-z]{2,}ed"
)
VERB = rf"{_PLAIN_VERB}|(?:borders|shares|costs?|cuts|exports|imports|causes|uses)(?! (?:{_PLAIN_VERB}|of)\b)"
"""Common finite verbs. Without a parser, one of these is the sign of a clause."""
YEAR = r"(?:1[5-9]|20)\d\d"

_WHEN = re.compile(rf"(?i)\b(?:{YEAR}|last year)\b")
_ORDINARY_START = re.compile(r"(?:The|Our|We|Crime|Debt|Rent|\w+(?:ment|tion|ty|th|ing|[eltr]s))\b")
_JOINT = re.compile(r"(?:[,;] (?:and|but|while|whereas)|;| and| but) ")
_SUBORDINATE = re.compile(r"\b(?:who|that|which|when|where|if|because|between|both|either|than|combined)\b")
_CLAUSE = re.compile(rf"(?P<subject>(?:\S+ ){{0,7}}?)(?:(?:also|now|still|only|never) )?(?:{VERB})\b ")


def capitalised(text: str) -> str:
    """With a capital first letter, unless the first word is one like "iPhone"."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def subject(clause: str) -> str:
    """The words before the first verb, or "" if no verb is recognised."""
    match = _CLAUSE.match(clause + " ")
    return match["subject"].strip() if match else ""


def split(text: str) -> list[str]:
    """The parts of a clearly compound claim, each with a subject. Anything doubtful stays whole."""
    for joint in _JOINT.finditer(text):
        left, right = text[: joint.start()], text[joint.end() :]
        if not subject(left) or (_SUBORDINATE.search(re.sub(r"(?:more|less|fewer) than", "", left))):
            continue
        if second := _standing_alone(right, left):
            return [left + ".", *split(capitalised(second))]
    return [text]


def _standing_alone(right: str, left: str) -> str | None:
    """The second clause with the subject, place and year that it shares with the first."""
    clause = _CLAUSE.match(right)
    if not clause or (_WHEN.search(right) and not _WHEN.search(left)):
        return None  # A time at the end may belong to both clauses.
    own_subject, stem = clause["subject"].strip(), right.rstrip(".!")
    if _SUBORDINATE.search(own_subject) or re.match(r"(?:a half|so|then|now|yet)\b", own_subject):
        return None
    if not own_subject:
        if re.search(r"\b(?:was|were|been|is|are|has|have|had) \w+ed\b", left) and not re.match(
            r"is|was|has", right
        ):
            return None  # "was arrested and charged"
        stem = f"{subject(left)} {stem}"
    elif not re.match(r"(?:it|its|he|she|his|her|they|we|I)\b", own_subject) and own_subject.islower():
        place = re.search(rf"\b[Ii]n (?:the )?{NAME}", left)
        if place:
            stem = stem.replace(own_subject, f"{own_subject} i{place[0][1:]}", 1)
        elif re.search(r" [A-Z]|['’]s ", left) or not _ORDINARY_START.match(left):
            return None  # The second clause may lean on a name in the first.
    year = re.search(rf"\b(?:[Ii]n|[Ss]ince) {YEAR}\b|[Ll]ast year", left)
    present = re.search(r"\b(?:is|are|has|have|now|today)\b", right)
    if year and not present and not _WHEN.search(stem):
        stem += f" {year[0].lower()}"
    return stem + "."
