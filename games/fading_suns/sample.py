"""A short scene, for the demo and as a model of play."""

_GORGOOL = """\
/character Gorgool, a bard who sings for his supper
/characteristics Strength 3, Dexterity 5, Endurance 4
/characteristics Wits 6, Passion 7, Psi 3
/skills Perform (lute) 7, Charm 6, Observe 5, Melee 2
/powers Mind Sight 3
/weapons knife
/vitality 9
"""
_FELIX = """\
/character Felix Decados, a duellist with debts
/characteristics Strength 5, Dexterity 6, Endurance 6
/characteristics Wits 5, Passion 6
/skills Melee 7, Shoot 4, Observe 4, Charm 3
/weapons rapier, knife
/armour 1
/vitality 11
"""
_OPENING = """\
/scene The Hawkwood soiree

The sun over Delphi is dimmer than it was in the Baron's youth, so he \
has lit four hundred candles and forbidden anyone to mention it.

He taps his glass. "Bard! They tell me you can make an epic out of \
anything. Make one out of me."

/call Gorgool for Wits + Perform (lute) -4 ; an epic, off the cuff

By the terrace doors, a Hazat lord has not once looked away from Felix.

/npc Estaban de Aragon, paid to keep all eyes on the terrace
/characteristics Dexterity 7, Wits 4
/skills Melee 6
/weapons rapier
/shield 2
/vitality 10
"""
_SONG = """\
Gorgool sets down his fifth cup, and searches the Baron's long life for \
a virtue. He settles on punctuality.

/roll
"""
_WARNING = """\
Estaban crosses the floor and lets a glove fall at Felix's feet. "The \
terrace, Decados. Unless you owe that to someone too."

/round Felix, Gorgool, Estaban

/secret roll against 11 ; does the thief reach the study unheard?

/whisper Gorgool
From the dais you see what no one else can: as the glove lands, a \
footman puts down his tray and slips upstairs.
/call Gorgool for Psi + Mind Sight
"""
_HECKLE = """\
Gorgool follows the crowd outside, striking up a galliard just a little \
faster than a Hazat can comfortably fence to.

/aid Felix with Passion + Perform (lute)

/whisper Narrator
I reach after that footman's thoughts as I play.
/roll
"""
_THRUST = """\
"To first blood," says Felix, "since I can't afford your funeral."

He lunges on the downbeat.

/attack Estaban with rapier pull 2
"""
_RIPOSTE = """\
Estaban answers without a word.

/attack Felix -2 for Estaban ; that wretched galliard

Then glass breaks somewhere overhead, and every face on the terrace \
turns up to the Baron's study. Every face but Estaban's.

/endcombat
/call everyone for Wits + Observe
"""
_TABLE_MANNERS = """\
Welcome to the Known Worlds. You are both guests of a Hawkwood baron \
tonight. Who are you?

/ooc
Talk like this stays out of the story. A whisper comes in a mail of \
its own, and your reply to it is a whisper unless it says "/table".

Your signature is left out of a post, unless a line says "/keep". If \
you regret a post, "/strike last" takes its words out; its rolls stand.

If a command is faulty, reply with that line mended, or with CONFIRM. \
To see who owes a roll or a post, send "/status".
"""

SAMPLE_PLAY = (
    ("Narrator", _TABLE_MANNERS),
    ("Gorgool", _GORGOOL),
    ("Felix", _FELIX),
    ("Narrator", _OPENING),
    ("Gorgool", _SONG),
    ("Narrator", _WARNING),
    ("Gorgool", _HECKLE),
    ("Felix", _THRUST),
    ("Narrator", _RIPOSTE),
    ("Felix", "Felix lowers his point, and watches his rival instead of the window.\n\n/roll\n"),
    ("Narrator", "/nudge ; what does the bard notice?\n"),
    ("Gorgool", "/ooc Sorry, I was away.\n\nGorgool counts the footmen.\n\n/roll\n"),
)
