"""Ordinary words as evidence. None of them files an order, and a word that is in no list is passed over."""

from engine import english


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _by_word(**listed: str) -> dict[str, str]:
    return {word: key for key, words in listed.items() for word in words.split()}


# Small letters, without accents. Each list goes on in German, the Romance languages, Dutch and a few more.
ROLES = _by_word(
    TO="to into onto toward towards until till unto direction nach zu zum zur vers hacia hasta verso naar para в на",
    FROM="from off von aus de depuis desde da van uit из",
    AT="at on in upon auf bei sur en dans su op em na",
    VIA="via through thru past passing by uber durch par",
    WITH="with using including incl plus taking bringing mit avec con com met",
    FOR="for fur pour por per voor gegen contre",
    AGAINST="against vs versus v contra contro tegen",
    BUT="but except minus less without bar save excluding apart leave leaving ausser ohne sauf excepto menos",
)
NUMBERS = english.NUMBER_WORDS | {
    word: number
    for number, words in {
        1: "single lone ein eine einen un une uno una uma een",
        2: "both couple pair brace twice zwei beide deux dos dois duas due twee два две",
        3: "trio drei trois tres tre drie три",
        4: "vier quatre cuatro quattro quatro",
        5: "funf cinq cinco cinque vijf",
        6: "sechs seis",
        8: "acht huit ocho",
        10: "zehn dix diez",
        12: "dozen",
        30: "thirty",
        40: "forty",
        50: "fifty",
    }.items()
    for word in words.split()
}
ARTICLES = _set("a an another")
DETERMINERS = english.DEFINITE | _set(
    "his her their its this that of more new extra der die das den le la les el los las"
)
JOINERS = _set(", and n & + / then plus also und et y e i ed och")
LISTING = JOINERS | _set("or else otherwise alternate secondary tertiary failing thereafter after him them sonst sinon")
NO_COUNT_AFTER = _set("turn round t step order line option opt # no")
NO_COUNT_BEFORE = _set(
    "turn turns round rounds day days week weeks hour hours minutes time times hexes steps way % pm am"
)

# Looser ways to say a keyword that a game may have. The forms' own help gives more.
NEAR = {
    "ALL": "all whole entire every lot rest others army host stack forces garrison fleet troops units men guys lads "
    "whatever alle alles tout tous toute toutes todo todos todas tutto tutti все",
    "MOVE": "ride run walk shuttle haul land reinforce descend storm escort schicke ziehe bewege deplace envoie mueve",
    "BUILD": "gimme add forge levy sign baue bauen kaufe achete compro compra costruisci",
    "ATTACK": "storm crush smash raid war descend greife angriff ataco attaque",
    "PLAY": "unleash invoke trigger commit spiele joue juego",
    "DISCARD": "drop bin burn chuck junk trash shed away rid",
    "CUTS": "drop shed remove",
    "CAPITAL": "seat throne government",
    "REFUGE": "flee run",
    "RETAKE": "recover recapture reconquer counterattack",
    "LEARN": "unlock master",
    "PREFER": "favour favor",
    "SHOW": "see visible",
    "DISBAND": "sack retire decommission scuttle discharge rid delete remove",
    "ABANDON": "relinquish cede quit renounce",
    "CANCEL": "lift forget clear reset revoke rescind withdraw annul undo default scrap scratch remove wipe erase",
    "DIPLOMACY": "talk persuade charm envoy ambassador convince",
    "INTRIGUE": "poach lure flip",
    "ASSASSINATE": "dead death slay poison knife stab bump eliminate assassin",
    "SABOTAGE": "destroy bomb cripple",
    "INDUSTRY": "factory production economy",
    "INCOME": "economy money revenue cash",
    "GOVERN": "administer manage",
    "REST": "idle nothing sit relax break",
    "LOSSES": "casualty fodder die dying hits lose sacrifice",
    "TARGET": "kill slay shoot victim plot",
    "ACCEPT": "take collect yes agree shake",
    "OFFER": "ask suggest ofrezco offre",
    "RETREAT": "fallback flee ruckzug repli retirada",
    "RESEARCH": "science forschung investigacion recherche ricerca",
    "VOTE": "ballot stimme",
    "TRADE": "deal change",
    "TRUCE": "peace ceasefire armistice pact waffenstillstand treve tregua",
}
NEAR["BUY"] = NEAR["BUILD"]
# The same, for a keyword that is one of a choice.
SETTINGS = {
    "EARLIER": "early, sooner, first, up",
    "LATER": "late, last",
    "ALWAYS": "every, whenever, immer, toujours, siempre",
    "PAID": "pay, paying, hire",
    "OWN": "mine",
    "CITY": "town, towns, stadt, stadte, ville, villes, ciudad, ciudades, citta",
}
DENIALS = ("NEVER", "UNPAID", "SAFE", "NOTHING")  # the settings that "do not" may ask for
VAGUE = _set("get take make go put use have order head hit back hand name place ship return pull push start keep add")
AIMED = {word for (word,) in english.phrases(english.AIMED)}
GO_UNSAID = _set("MOVE BUILD BUY PLAY ATTACK LEARN GIVE DIPLOMACY INTRIGUE")  # the verbs that people leave out
DRASTIC = _set("DISBAND ABANDON DISCARD CANCEL BOMBARD")  # never offered unless the line says so
IRREGULAR = _by_word(
    send="sent", build="built", buy="bought", go="gone", take="taken", give="given", pay="paid",
    lose="lost", make="made", say="said", tell="told", get="got", lead="led", show="shown", see="saw seen",
)  # fmt: skip

NEGATIONS = _set("not no never nor neither deny nicht kein keine keinen nie pas jamais non nunca nao niet geen не")
CONDITIONS = _set("if iff unless when whether provided assuming suppose once wenn si se если")
DOUBTS = _set(
    "maybe perhaps might possibly probably tempted thinking considering wonder wondering debating unsure hope hoping "
    "fear afraid suspect expect bet imagine eventually someday tomorrow soon kidding joke joking either nearly almost "
    "tbd idk undecided torn rejected vielleicht quizas"
)
DECIDING = _set("decide decided sure certain know")  # denied, they are a doubt
HEARSAY = _set(
    "says said told tells reckons suggests suggested claims thinks asked asks wrote written reports heard rumor rumour"
)
PAST = _set("was were had did been yesterday ago regret took went gave flew came")
QUESTIONS = _set("how what why warum wie pourquoi")
ASKING = _set("is are do does did can could should shall would will am has")  # before "I", they ask
PRONOUNS = _set("i we you he she they it that this there anyone anybody someone somebody")
REFERRING = _set("it they them he him his she her there")
WANTING = _set("please pls plz want i'll we'll i'd gimme")
STATING = _set("is are has looks seems sounds costs needs")
STAYING = _set("stay stays staying remain remains behind bleibt reste")
REASONS = _set("because cause cos coz cuz bc since before weil car parce porque")
SMALL_TALK = _set(
    "hi hello hey dear greetings regards cheers love luck thanks thank sorry congrats congratulations wishes welcome "
    "yours sincerely weekend holiday holidays vacation trip weather family ltd inc tel street road"
)
# They are never a slip for a name, or short for one.
COMMON = (
    english.FUNCTION_WORDS
    | {word for phrase in english.LEAD_INS for word in phrase}
    | {
        "house",
        *english.TITLES,
        *ROLES,
        *NUMBERS,
        *DETERMINERS,
        *JOINERS,
        *NO_COUNT_BEFORE,
        *NEGATIONS,
        *CONDITIONS,
        *DOUBTS,
        *HEARSAY,
        *PAST,
    }
    | {*QUESTIONS, *ASKING, *PRONOUNS, *STATING, *STAYING, *REASONS, *SMALL_TALK, *VAGUE, *IRREGULAR}
    | {*IRREGULAR.values(), "where", "who", "which"}
    | _set("some any them him than come work done good best game here home more most much very far last part mine man")
    | {"fight", "slow", "busy"}
)
