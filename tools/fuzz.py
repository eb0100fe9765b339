"""Coverage-guided fuzzing, with `pip install atheris`: python -m tools.fuzz mail|orders [-max_total_time=600]"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["pbem", "engine", "games"]):
    from tests.support import fuzz_targets

    POSITIONS = fuzz_targets.positions()


def orders(data: bytes) -> None:
    if data:
        fuzz_targets.parse_orders(data[1:].decode(errors="replace"), data[0])


def order_seeds() -> list[bytes]:
    return [
        bytes([number]) + f"{'/' * ruleset.prose}{form.example}".encode()
        for number, (ruleset, _) in enumerate(POSITIONS)
        for form in (*ruleset.grammar.reference, *(ruleset.queries.reference if ruleset.queries else ()))
    ]


def mail_seeds() -> list[bytes]:
    from pbem.mail.replies import END_MARKER, MARKER
    from tests.mail.clients import CLIENTS
    from tests.support.world import envelope

    text = MARKER + "\nYour report" * 20 + f"\n{END_MARKER}\n"
    mails = [client(envelope(None, "a@example.org"), text, f"<p>{text}</p>") for client in CLIENTS]
    return [mail.as_bytes() for mail in mails] + [
        b"From: MAILER-DAEMON@example.org\nSubject: =?utf-8?b?SGk=?=\nContent-Type: multipart/report; boundary=b\n\n"
        b"--b\nContent-Type: message/delivery-status\n\nAction: failed\nFinal-Recipient: rfc822; a@b.org\n--b--\n",
        b"From: a@b.org\nContent-Type: text/plain; name*=utf-8''a.txt; charset=utf-16\n\nSIGNON a b password\n",
    ]


def main(target: str, *flags: str) -> None:
    test, seeds = {"mail": (fuzz_targets.read_mail, mail_seeds), "orders": (orders, order_seeds)}[target]
    corpus = Path(tempfile.mkdtemp(prefix=f"pbem-fuzz-{target}-"))
    for number, seed in enumerate(seeds()):
        (corpus / str(number)).write_bytes(seed)
    atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={corpus}-", "-timeout=10", *flags], test)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
