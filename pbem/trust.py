"""What each credential may do. Mail, the web and the API all ask this one table; docs/reference.md shows it."""

from enum import Enum, IntEnum, auto


class Trust(IntEnum):
    """What a request has proved."""

    FROM_ALONE = 0  # nothing
    EXPIRED = 1  # the next, for a turn that has closed
    REPLY = 2  # that someone saw one mail to one seat, and writes from its person's address
    PASSWORD = 3  # that seat, and nothing of its person's
    MAILBOX = 4  # that mailbox, now: a sign-in link's session. The GM's shell counts as this too


class Need(Enum):
    """What a request would change."""

    NOTHING = auto()
    PRESS = auto()
    PLAY = auto()  # a seat's sheet, votes and settings
    PROFILE = auto()  # a person's name
    ENROL = auto()  # which games a person is in
    SEAT_KEYS = auto()  # a seat's address or password
    PERSON_KEYS = auto()  # a person's addresses
    RESIGN = auto()


class Verdict(Enum):
    DO = auto()
    HOLD = auto()  # for a CONFIRM from the seat's own address
    REFUSE = auto()


_DO, _HOLD, _NO = Verdict
_VERDICTS = {  # in the order of Trust
    Need.NOTHING: (_DO, _DO, _DO, _DO, _DO),
    Need.PRESS: (_HOLD, _DO, _DO, _DO, _DO),
    Need.PLAY: (_HOLD, _HOLD, _DO, _DO, _DO),
    Need.PROFILE: (_HOLD, _HOLD, _DO, _NO, _DO),
    Need.ENROL: (_HOLD, _HOLD, _DO, _HOLD, _DO),
    Need.SEAT_KEYS: (_NO, _HOLD, _HOLD, _DO, _DO),
    Need.PERSON_KEYS: (_NO, _HOLD, _HOLD, _NO, _DO),
    Need.RESIGN: (_HOLD, _HOLD, _HOLD, _HOLD, _DO),
}


def verdict(trust: Trust, need: Need, confirmed: bool = False) -> Verdict:
    found = _VERDICTS[need][trust]
    return _DO if confirmed and found is _HOLD else found
