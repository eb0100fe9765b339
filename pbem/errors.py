class PbemError(Exception):
    """Something that a GM or player can put right. The message is one plain sentence or two, with the remedy."""


def describe(error: BaseException) -> str:
    """Any failure on one line, for a log or an alert."""
    text = " ".join(str(error).split())
    return text if isinstance(error, PbemError) else f"{type(error).__name__}: {text}".rstrip(": ")
