from redpen_obs.records import Card, Score

CARD = Card(
    check="C1",
    verdict="FALSE",
    claim="Canada has more people than Mexico.",
    verbatim=True,
    speaker="The challenger",
    fact="Mexico has about 131 million people; Canada has about 39 million.",
    source="The World Factbook",
    source_date="2024-03-05",
)
LONG = CARD.but(
    verdict="MISLEADING",
    claim="Unemployment has doubled since this government took office, and it is still going up every month.",
    fact="It rose from 3.6% to 5.1% over that period, by two fifths, and has been flat since the spring.",
    automated=True,
    in_advance=True,
)
ENDLESS = LONG.but(claim="word " * 400, fact="W" * 900, source="a long name " * 60, speaker="Speaker " * 12)
SCORES = (
    Score(speaker="The minister", counts={"TRUE": 3, "FALSE": 1}),
    Score(speaker="The challenger", counts={"MISLEADING": 12}),
)
SIZES = [(1280, 720), (1920, 1080), (3840, 2160), (1080, 1920)]


def solid_box(picture):
    """The bounds of all but the shadows."""
    return picture.getchannel("A").point(lambda alpha: 255 * (alpha > 200)).getbbox()


def in_safe_area(picture):
    left, top, right, bottom = solid_box(picture)
    width, height = picture.size
    return min(left, width - right) >= width * 0.05 and min(top, height - bottom) >= height * 0.05
