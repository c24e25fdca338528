import json

import pytest

from redpen_obs.evidence.query import Query
from redpen_obs.evidence.web import quality, sources
from redpen_obs.records import Claim, Passage
from tests.rig.web import article

CLAIM = "Crime in the city fell by 30 percent last year."
WIRE = (
    "Recorded crime in the city fell by 4 percent last year, the police department's annual figures show.\n"
    "Burglaries were down most, while thefts from cars rose for a third year in a row."
)
STUDY = "A Lancet study found that coffee cuts the risk of cancer by half."


def on(web, host):
    return f"http://{host}:{web.port}/{host}"


def test_a_syndicated_story_counts_once_and_the_trusted_copy_stays(searcher, web):
    hosts = ["gazette.test", "agency.test", "herald.test"]
    for host in hosts:
        web.publish("Crime in the city", f"{WIRE}\nFollow {host} for more.", url=on(web, host))
    finder = searcher(web.settings("searxng", allow_hosts=hosts, trusted_domains=["agency.test"]))
    assert {passage.url for passage in finder.check(CLAIM).evidence} == {on(web, "agency.test")}
    assert set(finder.rejections().values()) == {f"a copy of {on(web, 'agency.test')}"}


def test_the_same_words_with_another_figure_or_subject_are_no_copy():
    originals = quality.Originals(Query.of("Crime fell in the city and in Dover."))
    assert not originals.copied_from("a", WIRE)
    assert not originals.copied_from("b", WIRE.replace("4 percent", "9 percent"))
    assert not originals.copied_from("d", WIRE.replace("the city", "Dover"))
    assert originals.copied_from("c", f"CITY (Agency) - {WIRE}") == "a"


def test_a_blocked_site_is_neither_fetched_nor_quoted(searcher, web):
    url = web.publish("Crime in the city", WIRE, url=on(web, "m.forum.test"))
    finder = searcher(
        web.settings("searxng", allow_hosts=["m.forum.test"], blocked_domains=["https://www.Forum.test/"])
    )
    assert not finder.check(CLAIM).evidence
    assert finder.rejections() == {url: "a blocked site"}
    assert not web.asked("pages")


def test_a_page_that_only_reports_the_claim_is_not_evidence(searcher, web):
    url = web.publish("Mayor: crime in the city fell 30 percent", f'"{CLAIM}" the Mayor said at a rally.')
    finder = searcher(web.settings("searxng"))
    assert not finder.check(CLAIM, speaker="The Mayor").evidence
    assert finder.rejections() == {url: "only reports the claim being made"}


@pytest.mark.parametrize(
    ("sentence", "speaker", "is_echo"),
    [
        ("The Mayor said that crime had dropped 30%.", "Mayor", True),
        ("Crime is down thirty percent, she told the crowd.", "Mayor", True),
        ("A viral post claims that city crime fell 30 percent.", None, True),
        ("“Crime in the city fell by 30 percent,” the candidate told voters.", None, True),
        ("Crime in the city fell by 30 percent last year.", "Mayor", False),
        ("The statistics office said that crime fell 30 percent.", "Mayor", False),
        ("The Mayor said that the budget is balanced.", "Mayor", False),
        ("Crime fell by 4 percent, far less than the Mayor said.", "Mayor", False),
    ],
)
def test_reported_speech_is_told_from_findings(sentence, speaker, is_echo):
    echoes = quality.Echoes(Claim(quote=CLAIM, text=CLAIM, speaker=speaker))
    kept = echoes.strip(Passage(title="News", text=f"{sentence} Police figures follow."), "The Mayor spoke.")
    assert kept.text == ("" if is_echo else f"{sentence} ") + "Police figures follow."


def test_a_fact_checks_page_never_gives_the_claim_without_its_rating(searcher, web):
    review = json.dumps(
        {"@type": "ClaimReview", "claimReviewed": CLAIM, "reviewRating": {"alternateName": "False"}}
    )
    page = article("Checking the crime figures", f"{CLAIM}\n{WIRE}")
    web.publish(
        "Crime",
        WIRE,
        page=page.replace("<head>", f'<head><script type="application/ld+json">{review}</script>'),
    )
    evidence = searcher(web.settings("searxng")).check(CLAIM).evidence
    assert {passage.kind for passage in evidence} == {"fact_check"}
    assert [passage.text for passage in evidence if "30" in passage.text] == [
        f'Rated "False": the claim "{CLAIM[:-1]}".'
    ]
    assert any("4 percent" in passage.text for passage in evidence)


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("a Lancet study", "Lancet"),
        ("The New England Journal of Medicine", "New England Journal of Medicine"),
        ("the CBO's own report", "CBO"),
        ("A recent Harvard study from March", "Harvard"),
        ("A recent study", ""),
        ("Experts", ""),
        (None, ""),
    ],
)
def test_only_a_proper_name_can_be_looked_for(said, name):
    assert sources.name_of(Claim(quote="x", text="x", named_source=said)) == name


@pytest.mark.parametrize(
    ("name", "passage", "mentioned"),
    [
        ("CBO", {"text": "The Congressional Budget Office expects a deficit."}, True),
        ("Congressional Budget Office", {"text": "A deficit.", "url": "https://www.cbo.gov/a"}, True),
        ("Lancet", {"text": "Coffee.", "url": "https://www.thelancet.com/a"}, True),
        ("Harvard University", {"text": "Researchers at Harvard agree."}, True),
        ("Lancet", {"text": "A study of coffee.", "publisher": "Nature"}, False),
    ],
)
def test_a_source_is_known_by_its_name_initials_or_site(name, passage, mentioned):
    assert sources.mentions(Passage(title="News", **passage), name) is mentioned


@pytest.mark.parametrize("provider", ["searxng", "serpapi", "openalex"])
def test_a_source_that_a_working_search_cannot_find_closes_the_check(searcher, web, provider):
    web.publish("Coffee and cancer", "Coffee does not change the risk of cancer.", journal="Nature")
    ledger = searcher(web.settings(provider, "wikipedia")).check(STUDY, named_source="A Lancet study")
    assert ledger.source_missing and not ledger.evidence
    assert [(search.provider, search.purpose) for search in ledger.searches] == [(provider, "source")]


@pytest.mark.parametrize("provider", ["searxng", "openalex"])
def test_a_source_that_exists_is_read_even_if_it_is_misquoted(searcher, web, provider):
    web.publish("Coffee and cancer | Lancet", "Coffee cuts the risk of cancer by 5%.", journal="The Lancet")
    ledger = searcher(web.settings(provider)).check(STUDY, named_source="A Lancet study")
    assert not ledger.source_missing and ledger.complete
    assert "by 5%" in ledger.evidence[0].text


@pytest.mark.parametrize("providers", [("searxng",), ("searxng", "openalex"), ("wikipedia",)])
def test_a_source_is_never_missing_for_want_of_a_working_search(searcher, web, providers):
    web.behave("searxng", "error")
    assert not searcher(web.settings(*providers)).check(STUDY, named_source="A Lancet study").source_missing


def test_a_source_in_the_library_is_not_missing(searcher, web, tmp_path):
    (tmp_path / "coffee.md").write_text("Source: The Lancet\n\nCoffee cuts cancer risk by 5%.", "utf-8")
    ledger = searcher(web.settings("searxng", library=[tmp_path / "coffee.md"])).check(
        STUDY, named_source="A Lancet study"
    )
    assert not ledger.source_missing
    assert "source" not in [search.purpose for search in ledger.searches]


def test_a_scholarly_index_cannot_rule_out_an_agencys_figures(searcher, web):
    ledger = searcher(web.settings("openalex")).check(
        "The CDC says measles cases doubled.", named_source="The CDC"
    )
    assert ledger.searches and not ledger.source_missing
