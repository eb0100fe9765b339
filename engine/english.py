"""The English around an order, the same for every game."""

import re


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def phrases(listed: str) -> list[tuple[str, ...]]:
    """From "send, send out"."""
    return [tuple(phrase.lower().split()) for phrase in listed.split(",") if phrase.strip()]


NUMBER_WORDS = {
    word: number
    for number, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "  # noqa: SIM905
        "seventeen eighteen nineteen twenty".split()
    )
}

# What players write for a keyword that a game may have. A grammar adds its own.
SYNONYMS = {
    "ALL": "everything, everyone, everybody, all units, all my units, all our units, all forces, all my forces, "
    "all of them, them all, the lot, the whole stack, my whole stack, the stack, my stack, everything i have, "
    "everything i've got, all i have, all i've got",
    "MOVE": "send, go, march, fly, jump, sail, transport, transfer, bring, dispatch, deploy, advance, shift, relocate, "
    "head, travel, ferry, return, mv, rush, push, pull, get, withdraw, evacuate",
    "BUILD": "buy, hire, recruit, train, produce, purchase, make, construct, raise, muster, get, order, create, enlist",
    "ATTACK": "invade, assault, conquer, capture, strike, hit, take",
    "PLAY": "use, cast",
    "GIVE": "send, pay, gift, hand, transfer",
    "TRADE": "offer, swap, exchange, sell",
    "VOTE": "elect",
    "DISCARD": "dump, ditch, throw away, toss",
    "DISBAND": "dismiss, scrap, demobilise, demobilize",
    "ABANDON": "give up",
    "BOMBARD": "bomb",
    "LEARN": "study",
    "LEAD": "command",
    "ASSASSINATE": "kill, murder",
    "BUT": "except, except for, but not, apart from, other than, leaving, without, excluding",
    "VIA": "through, thru, by way of",
}
SYNONYMS["BUY"] = f"build, {SYNONYMS['BUILD']}"
# Verbs for MOVE whose object is the destination: "attack Mox with 2 House Troops".
AIMED = "attack, invade, assault, conquer, capture, take, settle, colonise, colonize, occupy, seize, reinforce, enter"
AIMED += ", hit, strike, grab"

_PLACE = _set("at on in")
# The prepositions that a pattern may have, with those that players put in their place.
PREPOSITIONS = {
    "AT": _PLACE,
    "IN": _PLACE,
    "ON": _PLACE | {"upon", "against"},
    "FROM": _PLACE | {"off"},
    "TO": _set("into onto"),
    "WITH": _set("using"),
    "AGAINST": _set("vs versus"),
    "FOR": frozenset[str](),
    "AS": frozenset[str](),
}
IMPLIABLE = _set("AT IN ON FROM")  # the position may settle where, but never where to

DEFINITE = _set("the my our those these")
INDEFINITE = _set("a an")
SEPARATORS = _set(", and then .")
# They say nothing, wherever they stand between the parts of an order.
FILLERS = _set("please pls plz kindly now also too again back over thanks thx cheers just asap immediately = ,")
MOVE_FILLERS = _set("out across straight directly along off up down")
ASIDES = phrases(
    "for me, for us, this turn, this time, as well, right away, at once, if you please, as usual, as before, for now, "
    "from now on"
)
# Between someone and what they do: "Mara will try to govern".
AUXILIARIES = _set(
    "will shall should must to please try tries attempt attempts do does use uses perform performs for all both each "
    "can keep keeps continue continues be"
)
BEING = _set("is are going")  # the same, but only after what is surely the writer's own
# Around an order's verb that is used as a noun: "set my target to", "keep the nukes safe", "my vote goes to".
SETTERS, KEEPERS = _set("set switch change put use"), _set("keep leave")
OWNERS = phrases("my, our, all my, all our")
LINKS = phrases("is, will be, go, goes")
LEAD_INS = phrases(
    "i, we, i'll, we'll, i will, we will, i shall, we shall, i'd like to, i would like to, we'd like to, "
    "we would like to, id like to, ill, i want to, we want to, i wish to, i'm, i am, im, we're, we are, i'm going to, "
    "i am going to, we're going to, we are going to, let's, lets, let us, let me, could you, can you, would you, "
    "have, let, get, tell, use, send, set, put, switch, "
    "i want, i'd like, i would like, go ahead and, and, then, also, now, first, "
    "firstly, second, secondly, next, finally, lastly, plus, so, ok, okay, after that, afterwards, this turn, "
    "for this turn, order :, orders :, my orders :, my order :, hi, hello, hey, hi all, hi gm, "
    "going to, gonna, wanna, be, want to, need to, like to, i need, we need, i need to, we need to, i intend to, "
    "i choose to, i've decided to, i have decided to, i'd love to, time to, it's time to, will you, just, simply, "
    "oh, well, right, alright, ps, p.s, pps, btw, by the way, meanwhile, in the meantime, in addition, additionally, "
    "third, thirdly, as usual, as before, as always, for now, both, assign, ask, make, "
    "remember to, don't forget to, be sure to, make sure to, "
    "thanks, thank you, fine, sure, great, ps :, p.s :, pps :, btw :, also :"
)
WRITER = _set("i we i'll we'll i'd we'd i'm we're let's")
SIGN_OFFS = phrases(
    "thank you, many thanks, thanks a lot, thank you very much, this turn, this time, as well, if you please, for me, "
    "first"
)
# Said another way, before a line is cut into words.
REWORDINGS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"^(?:(?:order|step) \d+:|#\d+[:.)]?) ", ""),
        (r"\ba (?:couple|pair)(?: of)?\b", "2"),
        (r"\banother(?= (?:at|on|in|to)\b)", "1"),
        (r"\b(?:another|a single)\b", "a"),
        (rf"\b(\d+|a|{'|'.join(NUMBER_WORDS)}) (?:more|new|additional)\b", r"\1"),
        (r"\b(\d+) ?[x×](?= )", r"\1"),
        (r"(?<= )[x×] ?(\d+)\b", r"x\1"),
        (r"\bout of\b", "from"),
        (r"\b(?<=top )of (?:the|my|our) ([\w-]+) stack\b", r"at \1"),
        (r"\bone of (?=\w+'s )", ""),
        (r"(?<=\w) first,? (?:and )?(.+) second$", r", \1 first"),
        (r"^(.+?) die first\b", r"lose \1 first"),
        (r"(?<=\w) first,? (?:and )?then (.+)", r", \1 first"),
        (r"\b(?:the|my|our) (?:whole |entire )?+([\w-]+(?: and [\w-]+(?= stacks))?) stacks?\b", r"all from \1"),
        (r"\b(?:the|my|our) stacks (?:at|in|on)\b", "all from"),
        (r"\b(march|marches|marching|advance|advances|advancing) (?:on|upon|against)\b", r"\1 to"),
        (r"\b(?:along|together) with\b|\bloaded with\b|\bcarrying\b|\b(?:led|escorted) by\b|\bw/(?= )", "with"),
        (r"\bas well as\b|\bwhil(?:e|st)\b", "and"),
    )
]
REWORDED_VERBS = _set("die")
REWORDED = REWORDED_VERBS | _set(
    "couple pair another single more new additional out along together well as loaded carrying led escorted by "
    "while whilst order step stack upon top first second"
)

_NOT_MEANT = re.compile(
    r"\?|n't\b|\b(?:not|no|never|dont|wont|cannot|nor|if|unless|when|once|until|whether|otherwise|or|instead|maybe|"
    r"perhaps|might|may|"
    r"(?:could|would)(?! you| like)|probably|possibly|think|thinking|guess|expect|suspect|hope|bet|wonder|considering|"
    r"is|are|was|were|has|had|did|been|moved|sent|built|bought|attacked|played|voted|gave|took|went|paid|"
    r"(?:next|last|previous|later|another) (?:turn|round|time|week)|yesterday|tomorrow|already|kidding|joke)\b",
    re.IGNORECASE,
)
# In a remark, these may change the order that it stands beside, or take it back.
_QUALIFIES = re.compile(
    r"\?|n't\b|\b(?:not|no|never|dont|wont|if|unless|when|once|until|whether|otherwise|or|instead|maybe|perhaps|"
    r"only|except|but|without|stay\w*|remain\w*|leav\w+|keep\w*|too|also|each|half|rest|later|tomorrow|"
    r"(?:next|last|previous|another) (?:turn|round|time|week)|turn \d+|kidding|joke|joking|nah|wait|optional|"
    r"scratch\w*|cancel\w*|ignore\w*|disregard\w*|forget|skip\w*|void|withdrawn|delete\w*|old|done|example)\b",
    re.IGNORECASE,
)
# A line that only finishes the one above it.
_TAKES_BACK = re.compile(
    r"(?i)(?:(?:actually|no|wait|oops|sorry|oh|please|on second thoughts?)\W+)*"
    r"(?:(?:scratch|ignore|cancel|forget|disregard|strike) (?:that|this|it|the above)(?: one| order| line)?"
    r"|just kidding|never ?mind|nvm|no,? wait|wait,? no"
    r"|(?:but )?not (?:yet|now|this (?:turn|round|time)))(?:\W*|[,.;!] .*)"
)
_HANGS_ON = re.compile(r"(?i)(?:but |and )?(?:only )?(?:if|unless|provided|as long as|in case|except|without)\b[^,:]*")
# After a verb, these make another of it: "keep up", "play along".
PARTICLES = _set("up down out off away along around over")
# Never the start of a name, however a game's names begin.
FUNCTION_WORDS = (
    DEFINITE | INDEFINITE | SEPARATORS | FILLERS | AUXILIARIES | {word.lower() for word in PREPOSITIONS}
) | _set(
    "all both but of it is be by do he if me no not or so up us we i am are was has had may can one off out you only"
)
TITLES = _set("lord lady sir dame duke duchess baron count countess")
COLLECTIVES = _set("infantry cavalry militia artillery guard people")  # plural without an s


def is_not_meant(text: str) -> bool:
    """Whether it denies, supposes, asks, recalls or guesses, and so gives no order."""
    return _NOT_MEANT.search(text) is not None


def qualifies(remark: str) -> bool:
    return _QUALIFIES.search(remark) is not None


def hangs_on_the_line_above(text: str) -> bool:
    """As "but only if Gurati stays home" and "Actually, scratch that" do. "If in doubt, ask" stands alone."""
    is_a_fragment = text[:1].islower() or len(text.split()) <= 5 or text[:2].lower() != "if"
    return bool(_TAKES_BACK.fullmatch(text) or (is_a_fragment and _HANGS_ON.fullmatch(text)))


def present_forms(verb: str) -> set[str]:
    """ "move", "moves" and "moving". The past is left out on purpose."""
    third = verb[:-1] + "ies" if re.search(r"[^aeiou]y$", verb) else verb + ("es" if verb[-1] in "hosx" else "s")
    return {verb, third, verb.removesuffix("e") + "ing", verb + verb[-1] + "ing"}
