class PbemError(Exception):
    """Something that a GM or player can put right. The message is one plain sentence or two, with the remedy.

    A player has no shell, so a remedy that is a command goes in `shell`, which only the command line shows.
    """

    def __init__(self, message: str = "", shell: str = "") -> None:
        super().__init__(message)
        self.shell = shell


def describe(error: BaseException) -> str:
    """Any failure on one line, for a log or an alert."""
    text = " ".join(str(error).split())
    return (
        f"{text} {error.shell}".strip()
        if isinstance(error, PbemError)
        else f"{type(error).__name__}: {text}".rstrip(": ")
    )
