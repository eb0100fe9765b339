class PbemError(Exception):
    """Something that a GM or player can put right. The message is one plain sentence or two, with the remedy.

    A player has no shell, so a remedy that is a command goes in `shell`, which only the command line shows. One that is
    a mail command goes in `mail`, which the web leaves out.
    """

    def __init__(self, message: str = "", shell: str = "", mail: str = "") -> None:
        super().__init__(f"{message} {mail}" if mail else message)
        self.message, self.shell = message, shell


def describe(error: BaseException) -> str:
    """Any failure on one line, for a log or an alert."""
    text = " ".join(str(error).split())
    return (
        f"{text} {error.shell}".strip()
        if isinstance(error, PbemError)
        else f"{type(error).__name__}: {text}".rstrip(": ")
    )
