"""Generated, model-labelled sentences for the check-worthiness classifier.

Debates hold few plain statements about geography, science, sport or business, and none of a streamer's
patter. Both kinds of template share their subjects, so that a name or a number alone decides nothing.
The statements need not be true.
"""

import random
import re

WORDS = {
    "country": "Spain|Kenya|Peru|Norway|Vietnam|Egypt|Australia|Mexico|Turkey|Italy|South Korea|Ghana|Chile|"
    "Ukraine|China|Russia|Ireland|Pakistan|New Zealand|Sweden|Iran|the Philippines|Britain|Cuba|Greece|Mali",
    "city": "Madrid|Nairobi|Lima|Oslo|Sydney|Cairo|Istanbul|Milan|Seoul|Chicago|Leeds|Houston|Zurich|Mumbai",
    "place": "{country}|{country}|{country}|{city}|Texas|Scotland|Europe|Africa|our county|this state",
    "from": "Spanish|Kenyan|Chinese|Italian|British|Mexican|Russian|Swedish|Korean|Australian|Greek",
    "feature": "the Nile|the Amazon|the Danube|Everest|Kilimanjaro|the Sahara|Lake Victoria|the Pacific|"
    "the Eiffel Tower|the Great Wall|the Panama Canal|the Golden Gate Bridge|the Alps",
    "firm": "Apple|Toyota|Netflix|Nintendo|Boeing|Amazon|Tesla|Samsung|Pfizer|Google|Sony|Shell|Valve",
    "person": "Einstein|Marie Curie|Napoleon|Churchill|Edison|Mandela|Shakespeare|Darwin|Lincoln|Mozart",
    "team": "Barcelona|the Lakers|Liverpool|the Yankees|Argentina|Ferrari|the All Blacks|Serena Williams",
    "work": "Minecraft|Star Wars|Tetris|Titanic|Harry Potter|Fortnite|the iPhone|Wikipedia|Zelda|Bitcoin",
    "thing": "coffee|sugar|smoking|red meat|vitamin C|the flu vaccine|fluoride|alcohol|exercise|aspirin|5G",
    "illness": "cancer|autism|heart disease|diabetes|the common cold|dementia|asthma|obesity|strokes",
    "animal": "bats|whales|sharks|bees|octopuses|camels|penguins|spiders|elephants|goldfish",
    "body": "the Moon|Mars|Venus|Jupiter|the Sun|the Earth|Saturn|Mercury",
    "group": "NATO|the European Union|the United Nations|OPEC|the eurozone|the Commonwealth|the G7",
    "good": "oil|wheat|coffee|copper|cars|rice|gold|steel|cocoa|natural gas|wine|electricity",
    "tongue": "French|English|Arabic|Spanish|Portuguese|Swahili|Dutch|Mandarin",
    "measure": "unemployment|inflation|crime|the birth rate|literacy|poverty|public debt|life expectancy|"
    "the minimum wage|rent|infant mortality|turnout|the population|growth|military spending|tourism",
    "folk": "people|women|men|children|adults|workers|students|voters|families|farmers|teenagers",
    "moved": "rose|fell|went up|went down|doubled|dropped|has halved|is rising|is falling|has gone up|shrank",
    "more": "more|less|fewer|far more",
    "bigger": "bigger|smaller|larger|older|richer|higher|longer|poorer|hotter|younger",
    "biggest": "biggest|smallest|largest|oldest|richest|tallest|longest|poorest|most populous|deepest",
    "about": "|||about|nearly|over|under|roughly|just|only|more than|at least|around",
    "n": "{digits}|{digits}|two|three|five|eight|twelve|twenty|forty|sixty-five|ninety",
    "big": "{n} million|{n} thousand|{n} billion|{digits},000|{digits}00|half a million",
    "share": "most|half of|a third of|a quarter of|one in {n}|{n} percent of|{digits}% of|the majority of",
    "when": "||in {year}|last year|since {year}|back in {year}|between {year} and {year}|this year",
    "nice": "beautiful|boring|amazing|overrated|wonderful|terrible|fun|lovely|awful|interesting|cool|"
    "friendly",
    "topic": "{place}|{place}|{firm}|{work}|{team}|{feature}|{person}|{thing}|{measure}",
    "lead": "||||||||look,|well,|and|but|so|you know,|actually,|remember,|the fact is,|by the way,",
}

CHECKABLE = """
the capital of {country} is {city}.|{city} is the capital of {country}.|{country}'s capital is {city}.
{country} borders {country}.|{country} has a border with {country}.|{country} does not border {country}.
{country} is landlocked.|{country} is an island.|{country} has no army.|{city} is in {country}.
{country} is a member of {group}.|{country} joined {group} in {year}.|{country} never joined {group}.
{country} is a monarchy.|{country} is a federal republic.|{country} uses the euro.|{feature} is in {country}.
the official language of {country} is {tongue}.|they speak {tongue} in {country}.
{country} was a {from} colony.|{country} gained independence in {year}.
{country} invaded {country} in {year}.
{country} is {bigger} than {country}.|{place} has {more} {folk} than {place}.|{body} is {bigger} than {body}.
{city} is the {biggest} city in {country}.|{country} is the {biggest} country in the world.
{country} exports more {good} than {country}.|{country} is the world's top producer of {good}.
{country}'s main export is {good}.|{country} gets most of its {good} from {country}.
{place} has {about} {big} {folk}.|there are {about} {big} {folk} in {place}.|{big} {folk} live in {place}.
{folk} in {place} live to {about} {n}.|the average age in {place} is {about} {n}.
{folk} in {place} work {about} {n} hours a week.|a family in {place} has {about} {n} children.
{share} {folk} in {place} are Catholic.|{share} {folk} in {place} live in the countryside.
{share} {folk} in {place} can't read.|{share} {from} {folk} smoke.|{share} {country} is desert.
{measure} in {place} {moved} {when}.|{from} {measure} {moved} {when}.|{place}'s {measure} {moved} {when}.
{measure} in {place} is {about} {n} percent.|{measure} is higher in {place} than in {place}.
{place} has the lowest {measure} in the world.|the {from} economy is worth {about} {big} dollars.
{feature} is {about} {big} feet high.|{feature} is {about} {big} kilometres long.
{feature} is the {biggest} in the world.|{feature} is visible from space.|{feature} runs through {country}.
{firm} was founded in {year}.|{firm} is a {from} company.|{firm} bought {firm} {when}.|{firm} owns {work}.
{firm} laid off {big} workers {when}.|{firm} paid no tax {when}.|{firm} is based in {city}.
{work} came out in {year}.|{work} has sold {about} {big} copies.|{work} is banned in {country}.
{person} was born in {country}.|{person} died in {year}.|{person} invented the telephone.
{person} won the Nobel Prize twice.|{person} failed maths at school.|the war ended in {year}.
{team} won the title in {year}.|{team} never won a championship.|{city} hosted the Olympics in {year}.
{thing} causes {illness}.|{thing} does not cause {illness}.|{thing} prevents {illness}.
{thing} cures {illness}.|a study found that {thing} doubles the risk of {illness}.
{illness} kills {about} {big} {folk} a year.|{illness} is the leading cause of death in {place}.
{animal} are blind.|{animal} are mammals.|{animal} have {n} hearts.|{animal} can live for {n} years.
{body} has {n} moons.|{body} is {about} {big} miles from {body}.|water freezes at {n} degrees.
humans have {n} bones.|the voting age in {country} is {n}.|{thing} is illegal in {country}.
the council closed {n} libraries {when}.|the new bridge cost {about} {big} pounds.
according to the World Bank, {measure} in {place} {moved} {when}.|I think {place} has {about} {big} {folk}.
"""

NOT_CHECKABLE = """
{topic} is {nice}.|I think {topic} is {nice}.|{topic} is the most {nice} thing ever.|I love {topic}.
{place} is the best place in the world.|{place} has the most {nice} food.|{folk} in {place} are so {nice}.
{topic} is way more {nice} than {topic}.|{city} is my favourite city.|{animal} are {nice}.|I hate {topic}.
in my opinion {topic} is a disgrace.|{folk} in {place} deserve better.|{measure} is what matters most.
{place} should spend more on {folk}.|we need to talk about {topic}.|{country} ought to leave {group}.
{country} is a great nation with a proud people.|nobody cares about {topic}.|{team} played like heroes.
what is the capital of {country}?|how many {folk} live in {place}?|is {country} {bigger} than {country}?
does {thing} cause {illness}?|have you ever been to {place}?|what would you do about {measure} in {place}?
why should {folk} in {place} trust you?|who here has tried {work}?|did {measure} really reach {n} percent?
we will create {big} jobs.|I will cut {measure} by {n} percent.|we're going to build {big} homes.
I promise to fix {measure} in {n} years.|{team} will win next year.|{place} is going to be {nice} again.
if I win, {folk} in {place} will be better off.|I hope {measure} comes down.
imagine {place} with {big} {folk}.
you have {n} seconds.|you each get {n} minutes to answer.|we'll be back in {n} minutes.|I've got {n} points.
give me {n} more seconds.|let's move on to {topic}.|our next topic is {topic}.|question {n} is about {topic}.
welcome to the debate, live from {city}.|good evening, {city}.|our next caller is in {city}.
tonight's debate has {n} rounds of {n} minutes.|tell us about {measure} in {place}.|turn to page {n}.
thanks for the {n} subs.|thank you for the {n} dollars.
we have {n} people in chat.|hello to everyone in {place}.
I'm on level {n}.|I have {n} health left.|I've been streaming for {n} hours.|today we're playing {work}.
I went to {city} last summer.|my sister lives in {place}.|I had {n} cups of coffee today.|it's {n} past nine.
let me look up {topic}.|I don't know much about {topic}.|that's not true.|those numbers are wrong.
can everyone hear me?|my mic was muted.|the link is in the description.|that's a good question about {topic}.
"""


def generate(templates, count, rng):
    choices = re.split(r"[|\n]", templates.strip())
    return [_sentence("{lead} " + choices[i % len(choices)], rng) for i in range(count)]


def _sentence(template, rng: random.Random):
    def word(slot):
        if slot[1] == "digits":
            return str(rng.randint(2, 99))
        if slot[1] == "year":
            return str(rng.choice([rng.randint(1800, 2000), rng.randint(2000, 2026)]))
        return rng.choice(WORDS[slot[1]].split("|"))

    while "{" in template:
        template = re.sub(r"\{(\w+)\}", word, template)
    text = " ".join(template.split()).replace(" .", ".")
    return text[0].upper() + text[1:]
