"""Whether a meaning that a model wrote is what the speaker said. Small models mend false claims unasked."""

import difflib
import re
from collections.abc import Sequence

from redpen_obs.models import tagger
from redpen_obs.models.chat_format import tokens
from redpen_obs.models.reader import Reader
from redpen_obs.records import Claim, Context
from redpen_obs.text import foreign, places, quantities
from redpen_obs.text.grounding import unknown_names
from redpen_obs.text.language import is_english
from redpen_obs.text.reading import read

ENTAILED = 0.8
"""How sure the reader must be that the talk says the meaning."""
COVERS = 0.3
"""The same, that the meaning says all of the line. Spoken lines have padding, so this asks less."""
PREMISE_TOKENS = 230
"""By a high estimate. The reader would cut a longer one at its end, where the line is."""
SAME_NAME = 0.6
"""How alike two languages' spellings of one name are."""
_DOLLARS = re.compile(r"\bU\.?S\.? ?(?=dollars|\$)")


def objection(meaning: str, claim: Claim, talk: Sequence[str], show: Context, reader: Reader) -> str:
    """Why the meaning cannot be kept, or "". `talk` is what came before the claim's sentence."""
    if not is_english(meaning):
        return "it is not English"
    people = (f"{person.name} {person.role} {' '.join(person.aliases)}" for person in show.people)
    details = [show.title, show.place, show.description, *show.terms, *people, claim.speaker or ""]
    known = " ; ".join([*talk, claim.quote, claim.text, claim.meaning, *claim.subjects, *details])
    if not is_english(claim.text):
        return _mistranslated(meaning, claim, known, language_of(claim))
    if read(claim).stance != "asserted":
        return "the speaker only quotes, denies or supposes the line"
    if _only_reports(meaning, claim):
        return "it reports the line, and does not state it"
    if not _has_the_speakers_figures(meaning, claim, known):
        return "its figures are not the speaker's"
    if names := unknown_names(_less_opening_word(meaning), known):
        return f"nobody named {names[0]}"
    if names := unknown_names(_less_opening_word(claim.text), f"{meaning} {claim.speaker or ''}"):
        return f"it leaves out {names[0]}"
    said = claim.quote if claim.as_meant.text in claim.quote else f"{claim.quote} {claim.as_meant.text}"
    if reader.read_closely([(_premise(claim, talk, said), meaning)])[0].supports < ENTAILED:
        return "it does not follow from the talk"
    in_its_place = _premise(claim, talk[-1:], meaning)
    if reader.read_closely([(in_its_place, claim.as_meant.text)])[0].supports < COVERS:
        return "it leaves out part of the line"
    return ""


def language_of(claim: Claim) -> str:
    """One short line is easily taken for a neighbouring language, so the lines before it count too."""
    return foreign.language_of(
        " ".join([claim.quote, *(line for line in claim.before if not is_english(line))])
    )


def _only_reports(meaning: str, claim: Claim) -> bool:
    """That the speaker says something is always true, and is not what is to be checked."""
    attributed = claim.speaker and re.match(rf"{re.escape(claim.speaker)}(?::| \w+ that\b)", meaning)
    return bool(attributed) or read(claim.but(meaning=meaning).as_meant).stance != "asserted"


def _has_the_speakers_figures(meaning: str, claim: Claim, known: str) -> bool:
    """None may go, and none may come but a year or a rank from the talk. A bare "one" is seldom a count."""
    said, written = (set(quantities.numbers(text)) | {1} for text in (claim.as_meant.text, meaning))
    said |= {one.value for one in quantities.find(claim.as_meant.text) if one.vague}
    found = quantities.find(meaning)
    written |= {one.value for one in found if one.vague}
    amounts = {
        one.value
        for one in found
        if not one.is_time and one.unit != "rank" and f"{one.value:g} BC" not in meaning
    }
    return said <= written and amounts <= said and written <= set(quantities.numbers(known)) | said


def _mistranslated(meaning: str, claim: Claim, known: str, language: str) -> str:
    """The reader knows only English, so the words go unconfirmed. Figures, countries and names do not."""
    if not foreign.have_same_figures(claim.text, language, meaning):
        return "its figures are not the speaker's"
    plain = _DOLLARS.sub("", meaning)
    written = places.find(plain)
    said = foreign.countries(claim.text, language)
    if lost := said - {place.name for place in written}:
        return f"it leaves out {min(lost)}"
    possible = foreign.countries(known, language) | {place.name for place in places.find(known)}
    if added := {place.name for place in written} - possible - foreign.home_of(language):
        return f"nobody named {min(added)}"
    for place in reversed(written):
        plain = plain[: place.start] + "there" + plain[place.end :]
    if not re.search(r"[a-z]{3}", claim.text):  # In another script, code cannot tell a name by its spelling.
        return ""
    words = re.findall(r"\w+", known.casefold())
    for name in unknown_names(_less_opening_word(plain), f"{known} {' '.join(foreign.ENGLISH_MONTHS)}"):
        if not name.isupper() and not difflib.get_close_matches(name.casefold(), words, 1, SAME_NAME):
            return f"nobody named {name}"
    return ""


def _less_opening_word(sentence: str) -> str:
    """A sentence's first capital is no sign of a name, so that word stays only if it is one."""
    opens_with_name = any(name.start == 0 for name in tagger.names_in(sentence))
    return sentence if opens_with_name else sentence.partition(" ")[2]


def _premise(claim: Claim, talk: Sequence[str], said: str) -> str:
    """What was said, behind as much of the talk as the reader can take."""
    opening = f"On {', '.join(claim.subjects[:3])}. " if claim.subjects else ""
    opening += f"{claim.speaker} says: " if claim.speaker else ""
    for line in reversed(talk):
        if tokens(f"{opening}{line} {said}") > PREMISE_TOKENS:
            break
        said = f"{line} {said}"
    return opening + said
