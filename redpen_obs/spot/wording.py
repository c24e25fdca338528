"""What the wording of an English sentence shows: its padding, whose claim it is, its parts and its source."""

import re

NAME = (
    r"(?:[A-ZÀ-Þ][\w&-]*(?:\.[A-Z])*(?:(?<=\.[A-Z])\.|['’](?!s\b|ve\b|ll\b|re\b|d\b|m\b|t\b)\w+)?)"
    r"(?: (?:of |de |of the )?[A-ZÀ-Þ][\w&-]*)*"
)
VERB = (
    r"(?:is|are|was|were|has|have|had|does|did|do|can|cannot)(?:n['’]t)?|can['’]t|rose|fell|grew|went|hit|"
    r"won|lost|cut|spent|paid|made|took|sold|built|got|became|left|shrank|ran|gave|borders|shares|spends|"
    r"pays|makes|costs?|exports|imports|produces|owns|owes|employs|earns|kills|causes|gets|uses|remains|"
    r"stands|(?!hundred|united|red\b|need|speed)[a-z]{2,}ed"
)
"""Common finite verbs. Without a parser, one of these is the sign of a clause."""
YEAR = r"(?:1[5-9]|20)\d\d"
NEGATION = re.compile(r"(?i)\b(?:not|no|never|none|nobody|nothing|neither|nor|cannot|without)\b|n['’]t\b")

_LEAD_IN = re.compile(
    r"(?i)(?:(?:look|listen|well|now|see|okay|ok|yes|yeah|no|oh|right|folks|friends|guys|chat|again|first|"
    r"second|third|finally|also|plus|anyway|remember|however|meanwhile|sure|like|you know|you see|I mean|"
    r"believe me|trust me|first of all|ladies and gentlemen|fun fact|"
    r"(?:mr\.?|madam) (?:speaker|president)) ?[,:]"
    r"|(?:and(?: yet)?|but|so(?! (?:many|much|few|far|little))|because(?! of)|um+|uh+|er|frankly|honestly|"
    r"actually|basically|obviously|clearly|in fact|of course|by the way|for example|for instance|as you know|"
    r"as a matter of fact|to be (?:clear|honest|fair)|let(?: me|['’]s) be (?:very )?(?:clear|honest)|"
    r"let me (?:just )?(?:tell|remind) you(?: something| this| that)?|keep in mind(?: that)?|remember that|"
    r"(?:here['’]s|here is) the (?:thing|truth)|I think(?! (?:of|about|that['’]s|that is))(?: that)?|"
    r"(?:we all|everyone|everybody) knows? that|did you know(?: that)?|"
    r"the (?:simple )?(?:fact|truth|reality|point)(?: of the matter)? is(?:,? that)?)[,:.…]*)"
    r"(?:\s*[-–—])?\s+"
)
_FILLER = re.compile(r",? \b(?:um+|uh+)\b,?|, (?:you know|I mean|like|frankly|by the way|of course),")
_TAIL = re.compile(r"(?i), (?:right|okay|ok|folks|you know|by the way|believe me|of course)[.?!]*$")

_SAYS = (
    r"says?|said|saying|claim(?:s|ed|ing)?|tells?|told|telling|insist(?:s|ed)?|argue[sd]?|alleg(?:es?|ed)|"
    r"suggest(?:s|ed)?|pretend(?:s|ed)?|tweeted|thinks?|believes?"
)
_FINDS = (
    r"says?|said|found|finds?|shows?|showed|ha(?:s|ve) (?:shown|found|said)|estimate[sd]?|report(?:s|ed)?|"
    r"concluded|confirm(?:s|ed)?|suggest(?:s|ed)?|proves?|proved|tells? us"
)
_DOCUMENT = r"study|studies|report|survey|poll|paper|analysis|audit|census|research|review|trial|data|figures"
_BODY = (
    r"Bank|Office|Bureau|Institute|Organi[sz]ation|University|Agency|Department|Ministry|Fund|"
    r"Cent(?:er|re)s?|Commission|Association|Journal|Times|Post|Nations|Reserve|Foundation|Factbook|Lancet|"
    r"[A-Z]{2,6}"
)
_SOURCE = (
    rf"(?:[\w.'’&-]+ ){{0,5}}(?i:{_DOCUMENT})(?: (?:published )?(?:by|from|in) (?:the )?{NAME})?"
    rf"(?: in {YEAR})?"
    rf"|(?:[Tt]he )?(?:[a-z]+ )?(?:[A-Z][\w.]* ){{0,3}}(?:{_BODY})(?: (?:of|for) {NAME})?"
)
_CITES = (
    re.compile(r"(?i:according to) (?P<source>[^,]{2,80}), (?P<claim>.+)"),
    re.compile(r"(?P<claim>.+?),? according to (?P<source>[^,]{2,80}?)[.!]?"),
    re.compile(rf"(?P<source>{_SOURCE}) (?:just |recently )?(?:{_FINDS}),? (?:that )?(?P<claim>.+)"),
)
_SOMEBODY = re.compile(
    r"(?i)(?:my|his|her|your|their|our) (?:opponent|rival|friend)s?(?!['’])|(?:he|she|they|you)$"
)
_DENIED = re.compile(
    r"(?i)\b(?:not true|n['’]t true|untrue|false|a (?:myth|lie)|nonsense|not the case|no (?:evidence|proof)|"
    r"wrong to (?:say|claim)|den(?:y|ies)|doubt)\b,? (?:that|to say)\b"
    r"|\b(?:I|we)(?:['’]m| am| do| did)?(?: never| not|n['’]t) (?:said|say|saying|claim(?:ed)?|think|believe)\b"
    r"|^(?:it|that)(?:['’]s| is) (?:just |simply )?(?:not true|a myth|a lie)\b"
    r"|\b(?:the|this|that) (?:idea|claim|notion|myth|suggestion|rumou?r|lie) that\b"
    r"|[,;–—-] ?(?:which|(?:and |but )?(?:that|this|it))(?:['’]s| is| was) (?:just |simply |completely )?"
    r"(?:not true|untrue|false|wrong|a lie|a myth|nonsense)\b"
)
_QUOTED = re.compile(
    rf"(?i)^(?:[\w.'’-]+,? ){{1,7}}(?:{_SAYS})\b[,:]? \S+ \S+"
    rf"|[,\"”] (?:or so )?(?:[\w.]+ ){{1,3}}(?:{_SAYS})[.!]?$"
    r"|\b(?:you|us) to (?:believe|think)\b|\bhave (?:you|us) believe\b|\b(?:supposedly|allegedly)\b"
)
_SURVEYED = re.compile(
    r"(?i)(?:%|percent|most|majority|half|thirds?|quarters?|in (?:\d+|three|four|five|ten)) "
)
_NOUN_CLAIMS = re.compile(
    r"(?i)\b(?:jobless|unemployment|benefit|asylum|insurance|territorial) claims?\b|think tank"
)
_SUPPOSED = re.compile(r"(?i)(?:if|unless|suppose|imagine|what if|let['’]s say|even if|maybe|perhaps)\b")
_ASKS = re.compile(
    r"(?i)(?:is|are|was|were|do|does|did|would|should|could|why|how (?:many|much|do|can|is)|"
    r"what (?:is|are|was|do|does|would|about))(?:n['’]t)? "
)
_WHEN = re.compile(rf"(?i)\b(?:{YEAR}|last year)\b")
_JOINT = re.compile(r"(?:[,;] (?:and|but|while|whereas)|;| and| but) ")
_SUBORDINATE = re.compile(r"\b(?:who|that|which|when|where|if|because|between|both|either|than|combined)\b")
_CLAUSE = re.compile(rf"(?P<subject>(?:\S+ ){{0,7}}?)(?:(?:also|now|still|only|never) )?(?:{VERB})\b ")


def tidy(text: str) -> str:
    """The sentence without lead-ins ("Look,"), fillers and tags (", right?")."""
    text = plain = " ".join(text.split())
    while lead_in := _LEAD_IN.match(text):
        text = text[lead_in.end() :]
        if lead_in[0].lower().startswith("did you know"):
            text = re.sub(r"\?$", ".", text)
    return capitalised(_TAIL.sub(".", _FILLER.sub("", text))) or plain


def capitalised(text: str) -> str:
    """With a capital first letter, unless the first word is one like "iPhone"."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def cited(text: str) -> tuple[str, str | None]:
    """The claim, and the source on whose authority the speaker makes it, if there is one."""
    for pattern in _CITES:
        match = pattern.fullmatch(text)
        if match and not _SOMEBODY.match(match["source"]) and not NEGATION.search(match["source"]):
            source = re.sub(r"^(?:A|An|The|One)\b", lambda article: article[0].lower(), match["source"])
            claim = match["claim"].rstrip(".!") + "."
            return capitalised(claim) if _CLAUSE.match(claim) or "ccording" in text else text, source
    return text, None


def denied(text: str) -> bool:
    """Whether the sentence states something only to call it untrue."""
    return bool(_DENIED.search(text))


def quoted(text: str) -> bool:
    """Whether the sentence reports somebody's words. "Most voters say..." is a claim about a poll."""
    if re.search(r"(?i)\baccording to (?:him|her|them|you|my (?:opponent|rival))\b", text):
        return True
    match = _QUOTED.search(_NOUN_CLAIMS.sub("", text))
    verb = re.search(rf"(?i)\b(?:{_SAYS})\b", match[0]) if match else None
    return bool(match and not (verb and _SURVEYED.search(match[0][: verb.start()] + " ")))


def asserted(text: str) -> bool:
    """Whether the speaker puts the sentence forward as true, in their own voice."""
    asks = text.rstrip("\"”'’)!").endswith("?") or _ASKS.match(text)
    return not (asks or _SUPPOSED.match(text) or denied(text) or quoted(text))


def subject(clause: str) -> str:
    """The words before the first verb, or "" if no verb is recognised."""
    match = _CLAUSE.match(clause + " ")
    return match["subject"].strip() if match else ""


def clauses(text: str) -> list[str]:
    """The parts of a clearly compound claim, each with a subject. Anything doubtful stays whole."""
    for joint in _JOINT.finditer(text):
        left, right = text[: joint.start()], text[joint.end() :]
        if not subject(left) or (_SUBORDINATE.search(re.sub(r"(?:more|less|fewer) than", "", left))):
            continue
        if second := _standing_alone(right, left):
            return [left + ".", *clauses(capitalised(second))]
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
        elif re.search(r" [A-Z]|['’]s ", left) or re.fullmatch(NAME, subject(left)):
            return None  # The second clause may lean on a name in the first.
    year = re.search(rf"\b(?:[Ii]n|[Ss]ince) {YEAR}\b|[Ll]ast year", left)
    present = re.search(r"\b(?:is|are|has|have|now|today)\b", right)
    if year and not present and not _WHEN.search(stem):
        stem += f" {year[0].lower()}"
    return stem + "."
