"""The mailbox and the postman that a config describes."""

from collections.abc import Callable
from datetime import datetime

from pbem.config import Config, Server
from pbem.mail.maildir import MaildirMailbox, MaildirPostman
from pbem.mail.transport import Mailbox, Postman


def credential(config: Config, server: Server) -> Callable[[], str]:
    if server.auth == "oauth2" and config.oauth2:
        from pbem.mail.oauth import OAuth

        return OAuth(config.oauth2, config.service.data_dir).access_token
    return server.secret


def open_mailbox(config: Config, clock: Callable[[], datetime]) -> Mailbox:
    if config.imap is None:
        return MaildirMailbox(config.service.data_dir / "inbox")
    from pbem.mail.imap import ImapMailbox

    return ImapMailbox(config.imap, credential(config, config.imap), clock)


def open_postman(config: Config) -> Postman:
    if config.smtp is None:
        return MaildirPostman(config.service.data_dir / "outbox")
    from pbem.mail.smtp import SmtpPostman

    return SmtpPostman(config.smtp, credential(config, config.smtp))
