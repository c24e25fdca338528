"""What the wording of an English sentence shows: its padding, whose claim it is, and its source."""

import re

from redpen_obs.spot.clauses import NAME, YEAR, capitalised, subject

NEGATION = re.compile(r"(?i)\b(?:not|no|never|none|nobody|nothing|neither|nor|cannot|without)\b|n['’]t\b")

_LEAD_IN = re.compile(
    r"(?i)(?:(?:look|listen|well|now|see|okay|ok|yes|yeah|no|oh|right|folks|friends|guys|chat|again|"
    r"first(?!, second)|second|third|finally|also|plus|anyway|remember|however|meanwhile|sure|like|"
    r"you know|you see|I mean|believe me|trust me|first of all|ladies and gentlemen|fun fact|"
    r"(?:as|like) I said|I(?:['’]ve)? said (?:it|this) before|(?:mr\.?|madam) (?:speaker|president)) ?[,:]"
    r"|(?:and(?: yet)?|but|so(?! (?:many|much|few|far|little))|because(?! of)|um+|uh+|er|frankly|honestly|"
    r"actually|basically|obviously|clearly|in fact|of course|by the way|for example|for instance|as you know|"
    r"as a matter of fact|to be (?:clear|honest|fair)|let(?: me|['’]s) be (?:very )?(?:clear|honest)|"
    r"let me (?:just )?(?:tell|remind) you(?: something| this| that)?|keep in mind(?: that)?|remember that|"
    r"(?:here['’]s|here is) the (?:thing|truth)|I(?:['’]m| am) telling you(?: that)?|"
    r"I (?:think|believe)(?! (?:of|in|about|that['’]s|that is))(?: that)?|"
    r"I(?:['’]ll| will| can) tell you(?: what| this| that)?|"
    r"(?:we all|everyone|everybody) knows? that|(?:did|do) you (?:know|reali[sz]e) that|did you know|"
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
    r"|(?i:(?:the |most )?(?:experts|scientists|economists|doctors|researchers))"
    rf"|(?:[Tt]he )?(?:[a-z]+ )?(?:[A-Z][\w.]* ){{0,3}}(?:{_BODY})(?: (?:of|for) {NAME})?"
)
_GENERIC = (
    r"(?i)^(?:studies|research|data|figures|official|recent|new|most|this|that|our|every|\w+(?:ts|rs))\b"
)
_CITES = (
    re.compile(r"(?i:according to) (?P<source>[^,]{2,80}), (?P<claim>.+)"),
    re.compile(r"(?P<claim>.+?),? according to (?P<source>[^,]{2,80}?)[.!]?"),
    re.compile(rf"(?P<source>{_SOURCE}) (?:just |recently )?(?:{_FINDS}),? (?P<that>that )?(?P<claim>.+)"),
)
_SOMEBODY = re.compile(
    r"(?i)(?:my|his|her|your|their|our) (?:opponent|rival|friend)s?(?!['’])|(?:he|she|they|you)$"
)
_DENIED = re.compile(
    r"(?i)\b(?:not true|n['’]t true|untrue|false|a (?:myth|lie)|nonsense|not the case|no (?:evidence|proof)|"
    r"wrong to (?:say|claim)|den(?:y|ies)|doubt)\b,? (?:that|to say)\b"
    r"|\b(?:I|we)(?:['’]m| am| do| did)?(?: never| not|n['’]t) "
    r"(?:said|say|saying|claim(?:ed)?|think|believe)\b"
    r"|^(?:it|that)(?:['’]s| is) (?:just |simply )?(?:not true|a myth|a lie)\b"
    r"|\b(?:the|this|that) (?:idea|claim|notion|myth|suggestion|rumou?r|lie) that\b"
    r"|[,;–—-] ?(?:which|(?:and |but )?(?:that|this|it))(?:['’]s| is| was) (?:just |simply |completely )?"
    r"(?:not true|untrue|false|wrong|a lie|a myth|nonsense)\b"
)
_QUOTED = re.compile(
    rf"(?i)^(?!I\b(?!.* (?:he|she|they|opponent) ))(?:[\w.'’-]+,? ){{1,7}}(?:{_SAYS})\b[,:]? \S+ \S+"
    rf"|[,\"”] (?:or so )?(?:[\w.]+ ){{1,3}}(?:{_SAYS})[.!]?$"
    r"|\b(?:you|us) to (?:believe|think)\b|\bhave (?:you|us) believe\b|\b(?:supposedly|allegedly)\b"
)
_SURVEYED = re.compile(
    r"(?i)(?:%|percent|most|majority|half|thirds?|quarters?|in (?:\d+|three|four|five|ten)) "
)
_NOUN_CLAIMS = re.compile(
    r"(?i)\b(?:jobless|unemployment|benefit|asylum|insurance|territorial) claims?\b|think tank"
    r"|\bclaim(?:s|ed)? (?:[\w,]+ ){1,4}lives\b|\bclaims (?:most|all|part) of the\b"
)
_SUPPOSED = re.compile(r"(?i)(?:if|unless|suppose|imagine|what if|let['’]s say|even if|maybe|perhaps)\b")
_ASKS = re.compile(
    r"(?i)(?:is|are|was|were|do|does|did|has|have|would|should|could|why|how (?:many|much|do|can|is)|"
    r"what (?:is|are|was|do|does|would|about))(?:n['’]t)? "
)


def tidy(text: str) -> str:
    """The sentence without lead-ins ("Look,"), fillers and tags (", right?")."""
    text = plain = " ".join(text.split())
    while lead_in := _LEAD_IN.match(text):
        text = text[lead_in.end() :]
        if lead_in[0].lower().startswith(("did you", "do you")):
            text = re.sub(r"\?$", ".", text)
    return capitalised(_TAIL.sub(".", _FILLER.sub("", text))) or plain


def cited(text: str) -> tuple[str, str | None]:
    """The claim, and the source on whose authority the speaker makes it, if one is named."""
    for pattern in _CITES:
        match = pattern.fullmatch(text)
        if match and not _SOMEBODY.match(match["source"]) and not NEGATION.search(match["source"]):
            source = re.sub(r"^(?:A|An|The|One)\b", lambda article: article[0].lower(), match["source"])
            claim = match["claim"].rstrip(".!") + "."
            whole = match.groupdict().get("that", True) or subject(claim)
            return capitalised(claim) if whole else text, source if _is_named(source) else None
    return text, None


def _is_named(source: str) -> bool:
    """A nameless study cannot be looked for, and so must not be reported missing."""
    return bool(re.search(r"[A-Z]", source[1:])) or (source[0].isupper() and not re.search(_GENERIC, source))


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


def asked(text: str) -> bool:
    return bool(text.rstrip("\"”'’)!").endswith("?") or _ASKS.match(text))


def asserted(text: str) -> bool:
    """Whether the speaker puts the statement forward as true, in their own voice."""
    return not (_SUPPOSED.match(text) or denied(text) or quoted(text))
