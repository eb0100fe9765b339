"""Mail that is kept to be read again may hold a password, so it is kept encrypted, under a key that is in no backup."""

from typing import TYPE_CHECKING

from pbem.files import write_whole
from pbem.hosting.service import Work
from pbem.mail.letter import Letter
from pbem.mail.redaction import redacted
from pbem.store.schema import Inbox

if TYPE_CHECKING:
    from cryptography.fernet import Fernet


def _cipher(work: Work) -> "Fernet":
    from cryptography.fernet import Fernet

    file = work.service.data_dir / "mail.key"
    if not file.exists():
        write_whole(file, Fernet.generate_key(), durable=True)
    return Fernet(file.read_bytes())


def encrypt(work: Work, mail: Inbox, blanked: bytes | None = None) -> None:
    """`blanked` stands in its place. With none, since it could not be read, its headers do."""
    if mail.encrypted is None:
        head = Letter(mail.raw, mail.size)
        head.over_limit = "unread"
        mail.encrypted, mail.raw = _cipher(work).encrypt(mail.raw), blanked or redacted(head) or b""


def whole(work: Work, mail: Inbox) -> bytes:
    """As it came, unless the key has been lost."""
    if mail.encrypted is None:
        return mail.raw
    from cryptography.fernet import InvalidToken

    try:
        return _cipher(work).decrypt(mail.encrypted)
    except InvalidToken:
        return mail.raw
