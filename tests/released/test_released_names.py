"""What a program could import from an earlier release. The lists come from tools/list_names.py."""

import importlib
import inspect
from pathlib import Path

import pytest

from tests.support.world import BUILD, LORTRAN, fresh, reply, words_of

LISTED = [line.partition(":") for path in Path(__file__).parent.glob("*.txt") for line in path.read_text().splitlines()]


def is_a_field(holder, name):
    return any(name in vars(kind).get("__annotations__", ()) for kind in getattr(holder, "__mro__", ()))


def fault_in(module, entry):
    path, *parameters = entry.split()
    *outer, name = path.split(".")
    holder = getattr(module, outer[0], None) if outer else module
    if not hasattr(holder, name):
        return None if is_a_field(holder, name) else f"{path} is gone"
    if parameters:
        now = [given for given in inspect.signature(getattr(holder, name)).parameters.values() if given.name != "self"]
        named = [given for given in now if given.kind not in (given.VAR_POSITIONAL, given.VAR_KEYWORD)]
        added = named[len(parameters) :]
        if [given.name for given in named[: len(parameters)]] != parameters or any(p.default is p.empty for p in added):
            return f"{path} took {parameters}"
    return None


def test_every_released_name_is_there_and_takes_the_same_arguments():
    faults = [
        f"{module}: {fault}"
        for module, _, names in LISTED
        for imported in [importlib.import_module(module)]
        for entry in filter(str.strip, names.split(","))
        if (fault := fault_in(imported, entry))
    ]
    assert len(LISTED) >= 300
    assert not faults, "\n".join(faults)


def test_a_name_that_never_was_is_still_an_error():
    with pytest.raises(ImportError):
        from pbem.commands.sitting import Nonsense  # noqa: F401


def test_orders_are_submitted_the_old_way(nova):
    from pbem.commands.submission import submit
    from pbem.hosting.table import Table

    with nova.service.write() as work:
        table = Table.named(work, "nova")
        answer = submit(table, table.seat("Lortran"), f"{BUILD}\nBUILD 1 Nonsense AT Lortran")
        assert (answer.sheet, answer.outcomes) == ([BUILD], ["1 order in"])
        assert [line for line, _ in answer.errors] == ["BUILD 1 Nonsense AT Lortran"]
        assert "That leaves" in answer.source()
    assert nova.orders() == [BUILD]


@pytest.mark.parametrize("way", ["route", "sitting", "stranger"])
def test_a_mail_is_dealt_with_the_old_way(nova, way):
    from pbem.commands import routing, strangers
    from pbem.commands.incoming import Incoming
    from pbem.commands.sitting import Sitting, Trust
    from pbem.hosting.table import Table
    from pbem.mail.opening import Opener

    from pbem.mail.letter import Letter
    from pbem.store.tables import Inbox

    mail = fresh(LORTRAN, "LIST") if way == "stranger" else reply(nova.latest(), f"{BUILD}\nODDS 1 Miners VS 1 Miners")
    letter = Letter(mail.as_bytes())
    with nova.service.write() as work:
        row = Inbox(digest="d", status="done", arrived_at=work.now, sender=LORTRAN, subject="", size=1, raw=letter.raw)
        work.add(row)
        incoming = Incoming(work, row, letter, Opener().open(letter), {})
        table = Table.named(work, "nova")
        seat = table.seat("Lortran")
        if way == "sitting":
            Sitting(incoming, table, seat, Trust.REPLY).conduct(incoming.read_for(table, seat))
        else:
            (routing.route if way == "route" else strangers.serve)(incoming)
    assert ("The games here" if way == "stranger" else "Your query") in words_of(nova.exchange().one(LORTRAN))
    assert nova.orders() == ([] if way == "stranger" else [BUILD])
