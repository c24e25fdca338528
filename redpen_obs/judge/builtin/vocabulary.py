"""What the judge knows of English: which words matter, and how statistics name everyday things."""

FUNCTION = """
a an the of in on at to for from by with as and or but is are was were be been being am has have had having
do does did it its itself their they them there here that this these those which who whose what when where
so then s t ve re ll d per out into every each all any both also too now just only even still already really
actually very quite right well okay ok yes yeah oh um uh look listen folks indeed again back about around
roughly approximately nearly almost some est de da del la le van von al can get gets got getting gotten you
your zero one two three four five six seven eight nine ten twenty hundred thousand million billion trillion
"""
"""Dropped wherever they stand."""

LIGHT = """
rate ratio level total overall number count figure amount value percent percentage proportion share size sum
estimate estimated average mean typical current currently today present latest recent year annual annually
yearly nominal real official national nation nationwide country whole entire general gross combined alone
hit reach stand stood sit sat come came run ran running go goes went gone make made up account record
recorded report reported post see saw seen boast hold held carry cover stretch span measure equal work take
took strong face suffer experience enjoy manage clock register remain stay lie rest whopping staggering
massive huge mere incredible astonishing full good solid tiny barely fact truth data statistic name called
known type kind source prevalence density incidence access user use strength index consist high tall long
wide old worth live living home own won win gain became become achieve declare identify consider classify
class follow belong practise practice adult person individual partner product host peak taken buy bought
sell sold buyer customer operational operating operate working proven service main branch major key top
leading big biggest large largest
"""
"""A source need not have them, nor a claim. They settle ties."""

QUALIFIERS = """
youth male female growth urban rural infant maternal elderly external other former previous projected
forecast target planned proposed expected minimum maximum lowest monthly weekly hourly change
"""
"""They make another measure of a measure, so a claim and a source must both have them or both lack them."""

SUBGROUPS = "youth male female urban rural infant elderly capita core"
"""The qualifiers that matter as much in a running sentence."""

VARIANTS = "capita daily ppp upper lower"
"""A speaker may leave these unsaid, so a figure that has one can confirm such a claim but not refute it."""

MEASURES = """
gdp export import expenditure revenue production consumption reserves emission debt inflation unemployment
population income price cost tax electricity tobacco alcohol death birth capacity profit area
"""
"""Too general to identify a figure without its heading, and too weighty to overlook in one."""

DOCUMENT = """
brief briefing notes note report pack fact facts sheet factsheet profile statistics stats data dataset
figures summary overview table background key research library evidence passage document final draft results
highlights finances financial indicators guide city town county district borough council state inc ltd plc
company corporation
"""
"""In a title, these are no part of its subject's name."""

_PERSONS = r"(?:people|inhabitants|residents|citizens|souls|persons)"

PARAPHRASES = {
    # Patterns over lower-case text, tried in this order. A "?" marks a word that need not be matched.
    r"per (?:capita|person|head|resident|inhabitant|citizen)|(?:a|each|every) (?:head|person)": "capita",
    r"(?:per|a|each|every) day|(?<=/)day": "daily",
    r"(?:per|a|each|every) month": "monthly",
    r"(?:per|a|each|every) week": "weekly",
    r"(?:per|an) hour": "hourly",
    r"purchasing power(?: parity)?": "ppp",
    r"(?:right|as of) now|these days|at the moment|of course|as we speak|you know|i mean|believe me"
    r"|let's be \w+"
    r"|let me (?:tell you|be clear|remind you)|by the way|remember|frankly|honestly|last time i checked": "",
    # People
    r"school life expectancy|years of school(?:ing)?|(?:stay|spend|spent)s? in school": "schooling",
    r"life expectancy(?: at birth)?|life ?span|longevity|(?:expects? to )?lives? (?:to be|to|until|till"
    r"|past|beyond)"
    r"(?: the age of| age)?|expects? to live|lives? (?=longer|shorter)|dies? at": "lifespan ?population ?age",
    r"born today|in infancy": "",
    r"(?:median|average|typical) age|(?:median|average|typical)(?=.* old\b)": "median age",
    r"(?:total )?fertility|(?:children|kids|babies|births)(?: born)? ?(?:per|a|/) ?woman": (
        "fertility ?female ?child"
    ),
    r"(?:women|woman|mothers?)(?=.*\b(?:ha(?:ve|s|d|ving)|bears?|gives? birth)\b.*\b(?:child(?:ren)?"
    r"|kids?|babies)\b)": ("fertility ?female ?child"),
    r"(?:infant|baby) (?:mortality|deaths?)|(?:babies|infants|newborns)(?=.*\bdie)": (
        "infant death ?birth ?child"
    ),
    r"maternal (?:mortality|deaths?)|(?:women|mothers)(?=.*\b(?:childbirth|giving birth))": "maternal death",
    r"(?:in |during )?(?:childbirth|giving birth)|live births?|before their first birthday": "?birth",
    r"birthrate|births?|born": "birth",
    r"mortality|deaths?|die[sd]?|dying|fatalities|killed": "death",
    r"young (?:people|adults|workers)|young(?:sters)?": "youth",
    r"wom[ae]n|girls?|females?": "female ?population",
    r"m[ae]n|boys?|males?": "male ?population",
    r"child(?:ren)?|kids|babies": "child",
    r"seniors|senior citizens|pensioners": "elderly 65+ ?age",
    r"aged?|ages": "?age",
    r"urbani[sz]ed|(?:rate of )?urbani[sz]ation(?! rate)|(?:towns and |big )?cities(?: and towns)?"
    r"|city dwellers"
    r"|urban areas?|(?<=in )(?:a|the) city(?! of)|(?<=est )city": "urban ?population",
    r"(?:metro(?:politan)?(?: area)?|greater)": "?urban",
    r"countryside|rural areas?|villages": "rural ?population",
    rf"populous|populated|{_PERSONS}": "?population",
    r"(?:im)?migra(?:nts?|tion)": "migration",
    r"internally displaced(?: persons| people)?|idps?": "displaced",
    r"speaks?|spoken|speakers?|(?:mother )?tongue": "language",
    r"roman catholics?": "catholic",
    r"islam(?:ic)?": "muslim",
    r"faith|religious": "religion",
    r"ethnic(?:ally|ity)?(?: groups?)?": "?ethnic",
    # Health and schooling
    r"doctors?|gps": "physician",
    r"smok(?:es?|ers?|ing|ed)(?: cigarettes)?": "tobacco",
    r"(?:clean|safe|drinking|potable)(?: drinking)? water": "potable improved",
    r"drinks?|drank|booze": "consumption ?alcohol",
    r"health ?care": "health",
    r"(?:able to |can )?read and write|literate|can read|able to read": "literacy",
    r"schools|schooling": "education",
    # Work and money
    r"unemployed|jobless(?:ness)?|out of (?:work|a job)|without (?:work|a job|jobs)|looking for (?:work"
    r"|a job)": ("unemployment"),
    r"(?:labou?r|work) ?force|working population": "workforce ?population",
    r"workers?": "?workforce",
    r"staff|employees|headcount|employs|personnel": "personnel",
    r"wages?|salary|salaries|pay|earnings|earns?": "wage",
    r"gross domestic product|(?:economic|national) output|econom(?:y|ies|ic)": "gdp",
    r"(?:consumer )?prices(?! of)|cost of living|cpi": "inflation",
    r"(?:below |under )?(?:the )?poverty line|poor": "poverty",
    r"gini(?: index| coefficient| score)*": "gini",
    r"spen(?:ds?|t|ding)|expenditures?|outlays?|invests?|invested|pa(?:ys|id) for": (
        "expenditure ?government ?budget"
    ),
    r"devote[sd]?|dedicate[sd]?|allocate[sd]?|puts?|(?<=gdp )(?:goes|went)": "?expenditure ?budget",
    r"(?:military|defen[sc]e) budget": "military expenditure",
    r"(?:national|government|public|federal|sovereign) debt|owes?": "debt ?public ?government",
    r"foreign(?= debt)": "external",
    r"foreign (?:exchange|currency)|(?:foreign|currency)(?= reserves)": "forex",
    r"takings|turnover|receipts|t(?:akes?|ook) in|br(?:ings?|ought) in|collect(?:s|ed)?": "revenue",
    r"government|federal|public": "government ?budget ?public",
    r"budget": "budget ?government ?expenditure",
    r"tax(?:es|ation)?": "tax ?government",
    r"(?:sells?|sold|ships?|shipped)(?=.*\b(?:abroad|overseas))": "export ?abroad",
    r"(?:buys?|bought)(?=.*\b(?:abroad|overseas))": "import ?abroad",
    r"export(?:s|ed|ing|ers?)?": "export ?abroad",
    r"import(?:s|ed|ing|ers?)?": "import ?abroad",
    r"overseas": "abroad",
    r"goods(?: and services)?|stuff|(?<=port )(?:market|destination)|sends?|commodities": "",
    r"farm(?:ing|s)|agricultur(?:e|al)": "agriculture",
    r"farmland": "agriculture ?land",
    r"(?:services?) (?:sector|industry)|services": "tertiary",
    r"sector|composition": "?sector",
    r"tourists|visitors": "visitor",
    r"companies|firms|businesses": "business",
    r"homes|houses|dwellings": "housing",
    # Land, energy and transport
    r"land ?mass|surface area|territory(?! of)": "?area",
    r"(?:highest|tallest) (?:point|mountain|peak|summit)": "summit ?elevation ?mountain",
    r"(?:above|below) sea level|altitude|height": "?elevation",
    r"mount|mt": "?mountain",
    r"coast(?:line|s)?|shore(?:line|s)?": "coastline",
    r"(?:land )?(?:border(?:s|ed|ing)?|boundar(?:y|ies)|frontiers?)|neighbou?r(?:s|ing)?": "border ?land",
    r"forest(?:s|ed)?|wood(?:s|ed|land)": "forest",
    r"crude(?: oil)?|oil|(?:refined )?petroleum": "oil",
    r"natural gas": "gas",
    r"hydro(?:electric(?:ity)?|power)?(?: power| dams)?": "hydro",
    r"(?<=nuclear )(?:power|energy)(?: plants| stations)?|(?<=solar )(?:power|energy|panels)"
    r"|(?<=wind )(?:power|energy|turbines)": "?energy ?electricity",
    r"electrification|electric(?:al)? power|power": "electricity",
    r"carbon dioxide|co2|carbon": "co2",
    r"emit(?:s|ted)?|pumps? out|pumped out": "emission",
    r"rubbish|garbage|trash|(?:municipal )?(?:solid )?waste": "waste",
    r"produc(?:es?|ed|ing|tion)|pump(?:s|ed)?|generat(?:es?|ed|ion)|output|mine[sd]": "production",
    r"consum(?:es?|ed|ption)|burn(?:s|ed|t)?": "consumption",
    r"used to|once|formerly": "former",
    r"use[sd]?|usage": "?consumption ?use",
    r"online|the web": "internet",
    r"(?:mobile|cell(?:ular)?)(?: ?phones?| cellular)?|mobiles": "mobile ?telephone ?subscription",
    r"landlines?|fixed lines?": "landline ?telephone ?subscription",
    r"subscri(?:ptions?|bers?)|connections": "?subscription",
    r"rail(?:way|road)?s?(?: (?:tracks?|lines?|network))?|(?:train )?tracks?": "railway",
    r"riders|ridership|passengers": "passenger",
    r"seaports?|harbou?rs?": "port",
    r"merchant (?:marine|fleet|navy|ships|vessels)": "merchant ?ship",
    r"unesco": "?unesco",
    # Government and war
    r"military|defen[sc]e|armed forces|army": "military ?government",
    r"active[ -]duty|active": "?active",
    r"troops|soldiers|service ?members": "personnel ?military",
    r"parliament(?:ary)?(?! \w*(?:cy|ic|al)\b)|legislat(?:ure|ive)|mps|lawmakers": "legislature ?seat",
    r"(?:head|chief) of (?:state|government)|leader|led by": "?leader",
    r"voting age|suffrage|(?:can|to) vote(?: at| from)?": "suffrage ?age",
    r"members?": "?member ?seat",
    r"broke away|gained (?:its )?freedom": "independence",
    r"capital city": "capital",
}
