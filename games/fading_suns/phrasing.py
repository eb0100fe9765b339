"""Commands as people write them, put into the words and order of their forms.

This looks at words alone. What depends on the table, such as whom "GM" means or which weapon is carried, is settled by
the steps. A name or a title that a command makes is never touched.
"""

import re
from collections.abc import Callable

from engine.english import LEAD_INS, NUMBER_WORDS, SIGN_OFFS, present_forms
from games.fading_suns.actions import ANY_WEAPON
from games.fading_suns.orders import GRAMMAR
from games.fading_suns.post import same_name
from games.fading_suns.tables import Tables

_SYNONYMS = {
    "attack": "hit, stab, slash, shoot, fire, lunge, swing, punch, atk",
    "roll": "r, dice, check, test, throw, make a, make an",
    "secret roll": "gmroll, sroll",
    "secret": "secretly, privately",
    "aid": "assist, support",
    "call": "ask, request",
    "wound": "hurt, injure",
    "damage": "dmg, deal",
    "heal": "cure",
    "weapons": "equip, wield, carry",
    "nudge": "remind, poke, ping",
    "scene": "new scene, next scene, start scene, begin scene",
    "npc": "new npc, create npc, add npc",
    "character": "new character, create character",
    "table": "end whisper, public",
    "ic": "endooc, end ooc",
    "round": "combat, fight, rounds, next round, new round, start round, begin round, open round, start combat, "
    "begin combat, open combat",
    "endcombat": "end combat, end fight, end the fight, end rounds, stop combat, combat end, combat over, round end, "
    "round off, endfight",
    "done": "skip, end turn, end my turn",
}
_VERBS = {verb: verb for verb in GRAMMAR.verbs} | {
    word: verb for verb, words in _SYNONYMS.items() for word in words.split(", ")
}
# These may follow a name: "Estaban attacks Felix".
_DEEDS = {
    form: verb
    for word, verb in _VERBS.items()
    if verb in ("attack", "roll", "aid") and len(word) > 2
    for form in present_forms(word)
}
_VERBS = _DEEDS | _VERBS
_FREE_TEXT = ("character", "npc", "scene", "rename", "ooc")
_LONGEST_NAME = 4  # in words


def _any_of(phrases: list[str]) -> str:
    return "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_COURTESIES = ["please", "pls", "plz", "kindly", "thanks", "thx", "cheers", "now", "again", "too"]
_VERB = _pattern(rf"({_any_of(list(_VERBS))})(?::? |:$|$|(?=,))")
_LEAD_IN = _pattern(rf"(?:{_any_of([*map(' '.join, LEAD_INS), *_COURTESIES, 'try to'])}),? ")
_SIGN_OFF = _pattern(rf"(?:(?:^|,? )(?:{_any_of([*map(' '.join, SIGN_OFFS), *_COURTESIES])})){{1,3}}$")
_IN_SECRET = _pattern(r"(?:^|,? )(?:in secret|secretly|in private|privately)$")
_NUMBER = rf"(?:[-+]?\d+|{'|'.join(NUMBER_WORDS)})"
_POINTS = r"(?: (?:points?|pts?|damage|vitality|wounds?|hp|xp))*"
_MODIFIER = r"[-+] ?\d+"


def _rewriter(*rules: tuple[str, str]) -> Callable[[str], str]:
    compiled = [(_pattern(pattern), replacement) for pattern, replacement in rules]

    def rewrite(text: str) -> str:
        for pattern, replacement in compiled:
            text = pattern.sub(replacement, text)
        return " ".join(text.split())

    return rewrite


_names = _rewriter((r"#(?=\d)|@", " "), (r"\bw/ ", "with "))
_sums = _rewriter(
    (r" plus ", " + "),
    (r" minus (?=\d)", " -"),
    (rf",? (?:with|at) (?:an? )?({_MODIFIER})(?: (?:penalty|bonus|modifier))?(?= |,|$)", r" \1"),
    (rf"\(({_MODIFIER})\)", r" \1"),
    (rf"(?<=[\w)]) (?:check|roll|test)(?= {_MODIFIER}| for | from |$)", ""),
    (r" as (?=\w)", " for "),
)
_amount = _rewriter(
    (rf"^(\w+) ([-+]?\d+){_POINTS} (?:to |from |on )?(?!(?:by |for )?{_NUMBER}{_POINTS}$)([^\W\d].*)$", r"\1 \3 by \2"),
    (rf"(?:[,:]| for| by) ({_NUMBER}){_POINTS}$", r" by \1"),
    (rf" ({_NUMBER}){_POINTS}$", r" \1"),
)
_defence = _rewriter(
    (rf"^(\w+) (?:to |of )?({_NUMBER}){_POINTS}(?= for |$)", r"\1 \2"),
    (rf"^(\w+) (?:for |of )?(?!{_NUMBER} )(.+?)(?: to|:|,) ({_NUMBER})$", r"\1 \3 for \2"),
)
_REWRITERS: dict[str, Callable[[str], str]] = {
    "roll": _rewriter(
        (r"^roll for ([^:,+]+)[:,] (.+)", r"roll \2 for \1"),
        (r"^roll (?:vs\.?|versus) ", "roll against "),
        (r"^roll against (?=[a-z])", "roll "),
        (r"^roll an? (?=\d*d\d)", "roll "),
    ),
    "call": _rewriter(
        (r"^call(?: for)?( .+)? to (?:roll|make) ", r"call\1 for "),
        (r"^(call [^:]+): ", r"\1 for "),
        (r"^call for (.+) from (.+)", r"call \2 for \1"),
    ),
    "aid": _rewriter((r" by (?:rolling|using) ", " with ")),
    "cancel": _rewriter(
        (r"^cancel (?:the )?(?:call|roll)s? (?:for|on|of|to) ", "cancel "), (r"'s (?:call|roll)s?$", "")
    ),
    "reveal": _rewriter((r"'s (?:sheet|stats)$", "")),
    "rename": _rewriter((r"^(?!.* to )(.+?) as ", r"\1 to ")),
    "round": _rewriter(
        (r"^round (?:\d+$|next$|start$|(?:with|for|between) )", "round "), (r" (?:vs\.?|versus|against) ", ", ")
    ),
    "budget": _defence,
    **dict.fromkeys(("armour", "armor", "shield", "vitality"), _defence),
    **dict.fromkeys(("wound", "heal", "award"), _amount),
}
_DICE_LAST = _pattern(rf"damage (?!{_NUMBER} )(?:to )?(.+?)(?: for| with|,)? ({_NUMBER}) (?:dice|die)")
_CLAUSE = _pattern(r",?(?: and)? (with|using|pull(?:ing)?(?: to)?|for|against|at|on)(?= )")
_LOOSE_MODIFIER = _pattern(rf",? {_MODIFIER}(?= |,|$)")


def reworded(text: str, tables: Tables) -> str | None:
    """The command that the text, without its slash, is most plainly; None if it names none."""
    if (split := _verb_and_rest(text)) is None:
        return None
    verb, rest = split
    if verb == "secret":
        inner = rest.removeprefix("/")
        plain = None if inner.lower().startswith("secret") else reworded(inner, tables)
        return f"secret {(plain or rest).removeprefix('secret ')}".strip()
    if verb.startswith("secret "):
        return reworded(f"{verb} {rest}", tables)
    if verb in _FREE_TEXT:
        return _REWRITERS.get(verb, str.strip)(f"{verb} {rest}")
    if rest.endswith("?"):
        return f"{verb} {rest}"  # for the grammar to refuse
    rest = _SIGN_OFF.sub("", rest)
    rest, secret = _IN_SECRET.subn("", rest) if verb in _DEEDS else (rest, 0)
    line = _names(f"{verb} {rest}")
    if verb in (*_DEEDS, "call"):
        line = _sums(line)
    if verb == "attack":
        line = _attack(line)
    elif verb == "damage":
        line = _damage(line)
    elif (
        verb == "roll"
        and (found := re.match(r"(?i)roll for (\w+) ?[-+]", f"{line}+"))
        and same_name(found[1], tables.characteristics)
    ):
        line = "roll" + line[len("roll for") :]
    elif verb in _REWRITERS:
        line = _REWRITERS[verb](line)
    return f"secret {line}" if secret else line


def _verb_and_rest(text: str) -> tuple[str, str] | None:
    for _ in range(4):
        if found := _VERB.match(text):
            verb = _VERBS.get(found[1].lower())
            return (verb, text[found.end() :].lstrip(", ")) if verb else None
        if text.partition(" ")[0].lower() in GRAMMAR.hints:
            return None  # "/tell Felix attacks" and "/me attacks" are no attacks
        if not (lead_in := _LEAD_IN.match(text)):
            break
        text = text[lead_in.end() :]
    words = text.split(" ")
    for at, word in enumerate(words[1 : _LONGEST_NAME + 1], 1):
        if word.lower() in _DEEDS and word.endswith("s"):
            rest = _SIGN_OFF.sub("", " ".join(words[at + 1 :]))
            return _DEEDS[word.lower()], f"{rest} for {' '.join(words[:at])}".strip()
    return None


def _damage(line: str) -> str:
    """A number first is dice to roll, and a name first is a wound."""
    if found := _DICE_LAST.fullmatch(line):
        return f"damage {found[2]} dice to {found[1]}"
    if re.match(rf"(?i)damage(?:$| {_NUMBER}(?! (?:points?|pts?|damage) )(?: |$))", line):
        return line
    return _amount(re.sub(r"(?i)^damage (?:to )?", "wound ", line))


def _attack(line: str) -> str:
    """Its parts in any order. If one comes twice, the line is left for the grammar to judge."""
    modifiers = "".join(found.lstrip(",") for found in _LOOSE_MODIFIER.findall(line))
    head, *pieces = _CLAUSE.split(_LOOSE_MODIFIER.sub("", line))
    target, _, weapon = head.removeprefix("attack").partition(",")
    if target.lower().startswith(" my ") and not weapon:
        target, weapon = "", target  # "swing my rapier at the thug"
    parts = {role: words.strip() for role, words in (("target", target), ("with", weapon)) if words.strip()}
    last = next(reversed(parts), "")
    for keyword, words in zip(map(str.lower, pieces[::2]), pieces[1::2], strict=True):
        role = "target" if keyword in ("against", "at", "on") else "pull" if keyword.startswith("pull") else keyword
        role = "using" if role == "with" and "+" in words else role
        if role == "target" and last in ("target", "for"):
            parts[last] += f" {keyword}{words}"  # "Man at Arms"
        elif role in parts:
            return line
        else:
            parts[last := role] = words.strip(", ")
    if "with" not in parts and "using" in parts and "+" not in parts["using"]:
        parts["with"] = parts.pop("using")
    parts["with"] = parts.get("with", ANY_WEAPON) + modifiers
    clauses = [f"{role} {parts[role]}" for role in ("with", "using", "pull", "for") if role in parts]
    return " ".join(filter(None, ["attack", parts.get("target"), *clauses]))
