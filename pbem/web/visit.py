"""One request of a browser: who it is from, the form that it sends, and the page or the outcome that answers it.

Every form carries `once`, a secret of the page that it is on. With what was typed it makes a key, which commits with
the action. A second copy finds that key, does nothing, and gets the first one's answer.
"""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple
from urllib.parse import urlencode

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from markupsafe import Markup
from starlette.datastructures import FormData, UploadFile

from engine.ruleset import RuleError
from pbem.errors import PbemError
from pbem.hosting.club import admission
from pbem.hosting.orders.drafts import Outdated
from pbem.hosting.people import players, sent_forms, web_sessions
from pbem.hosting.people.access import Asker
from pbem.hosting.service import Work
from pbem.hosting.workers import OverBudget
from pbem.mail.letter import LARGEST
from pbem.publishing.frame import Viewer, frame_names
from pbem.reports.templates import TemplateFault, Templates
from pbem.store.schema import SentForm
from pbem.textfiles import decode
from pbem.trust import Trust
from pbem.web.access import SignedIn, cookie_name
from pbem.web.host import Host, TheHost

_MOST_FILES, _MOST_FIELDS = 60, 500


class Upload(NamedTuple):
    field: str
    name: str
    content: bytes


class Done(NamedTuple):
    """Where an action leads, and the macro that says what it did: one of web/outcomes.html.j2, or "file:macro"."""

    location: str
    outcome: str = ""
    facts: Mapping[str, Any] = {}


class Question(Exception):
    """The action waits for a yes, and nothing of it is kept. It names a macro, as `Done` does."""

    def __init__(self, name: str, /, **facts: Any) -> None:
        self.name, self.facts = name, facts


def refusal_of(error: PbemError | RuleError) -> tuple[int, str]:
    """Its status, and its words without any help that is meant for mail."""
    words = error.message if isinstance(error, PbemError) else str(error)
    return {Outdated: 409, OverBudget: 413}.get(type(error), 422), words


def _words(templates: Templates, usual_file: str, name: str, facts: Mapping[str, Any]) -> Markup:
    file, _, macro = name.rpartition(":")
    return templates.macro(f"web/{file or usual_file}.html.j2", macro, {}, dict(facts)).strip()


def stamp_of(*facts: object) -> str:
    """A page asks for this now and then, and is fetched again when it has changed."""
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def address_of(path: str, **query: object) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}{'&' if '?' in path else '?'}{urlencode(given)}" if given else path


@dataclass(frozen=True)
class Visit:
    host: Host
    request: Request
    viewer: Viewer
    form: dict[str, str] = field(default_factory=dict)
    uploads: Sequence[Upload] = ()

    def __getitem__(self, name: str) -> str:
        return self.form.get(name, "").strip()

    def number(self, name: str, default: int | None = None) -> int | None:
        if self[name] and not (self[name].isdecimal() and len(self[name]) < 10):
            raise PbemError(f'"{self[name][:40]}" is not a whole number of up to nine digits.')
        return int(self[name]) if self[name] else default

    def asker(self, work: Work) -> Asker:
        return Asker(work, Trust.MAILBOX, self.viewer.address)

    def render(self, template: str, /, **names: Any) -> Markup:
        self.host.service.follow_overrides()
        usual = frame_names(self.host.service.config, self.viewer) | {"form": self.form, "notice": "", "trouble": ""}
        return self.host.service.templates().render(f"web/{template}.html.j2", **usual | names)

    def page(self, template: str, here: str, /, **names: Any) -> HTMLResponse:
        """`here` is the address at which a GET gives this page. `status` may be among the names."""
        status = names.pop("status", 200)
        if key := self.request.query_params.get("done"):
            with self.host.service.read() as work:
                names["notice"] = Markup(sent_forms.notice(work, key, self.viewer.address))
        names["was_posted"] = self.request.method == "POST"
        return HTMLResponse(self.render(template, page=template, here=here, **names), status)

    @property
    def _key(self) -> str:
        files = [(upload.name, hashlib.sha256(upload.content).hexdigest()) for upload in self.uploads]
        sent = json.dumps([self.request.url.path, sorted(self.form.items()), files])
        return hashlib.sha256(sent.encode()).hexdigest()[:32]

    @staticmethod
    def _answer_of(sent: SentForm) -> Response:
        return RedirectResponse(address_of(sent.location, done=sent.notice and sent.key), 303)

    def earlier_answer(self) -> Response | None:
        """If this is a second copy of a form."""
        with self.host.service.read() as work:
            sent = sent_forms.find(work, self._key) if self["once"] else None
            return self._answer_of(sent) if sent else None

    def commit(self, action: Callable[[Work], Done]) -> Response:
        with self.host.service.write() as work:
            sent = sent_forms.find(work, self._key)
            if sent and not self["once"]:  # a program's, which means each request
                work.session.delete(sent)
                work.session.flush()
            elif sent:
                return self._answer_of(sent)
            location, outcome, facts = action(work)
            notice = outcome and _words(work.templates(), "outcomes", outcome, facts)
            return self._answer_of(sent_forms.record(work, self._key, self.viewer.address, location, notice))

    def ask(self, question: str, /, **facts: Any) -> None:
        """Goes on only once they have said yes."""
        if not self["sure"]:
            raise Question(question, **facts)

    def confirmation(self, question: Question, back: str, action: str) -> Response:
        words = _words(self.host.service.templates(), "questions", question.name, question.facts)
        return self.page("confirm", back, question=words, action=action, back=back)

    def attempt(self, action: Callable[[], Response], page: Callable[..., Response], back: str) -> Response:
        """A refusal is shown on `page`, with all that was typed. No to a question leads `back`."""
        try:
            return self.earlier_answer() or action()
        except Question as question:
            return self.confirmation(question, back, self.request.url.path)
        except TemplateFault:
            raise
        except (PbemError, RuleError) as error:
            status, words = refusal_of(error)
            return self.earlier_answer() or page(status=status, trouble=words)

    def act(self, action: Callable[[Work], Done], page: Callable[..., Response], back: str) -> Response:
        """For an action that needs nothing worked out before it takes the write lock."""
        return self.attempt(lambda: self.commit(action), page, back)


def viewer_of(request: Request, host: Host) -> Viewer:
    cookie = request.cookies.get(cookie_name(host))
    if not cookie:
        return Viewer()
    with host.service.read() as work:
        login = web_sessions.find(work, cookie)
        if login is None:
            return Viewer()
        is_let_in = admission.is_let_in(work, players.find(work, login.address))
        return Viewer(login.address, web_sessions.is_gm(work, login), is_let_in)


async def _parsed(request: Request) -> FormData:
    return await request.form(max_files=_MOST_FILES, max_fields=_MOST_FIELDS, max_part_size=LARGEST)


async def _content(file: UploadFile) -> bytes:
    await file.seek(0)
    return await file.read()


async def _read_uploads(request: Request) -> list[Upload]:
    parts = (await _parsed(request)).multi_items() if request.method == "POST" else []
    files = [(name, part) for name, part in parts if isinstance(part, UploadFile)]
    return [Upload(name, file.filename, await _content(file)) for name, file in files if file.filename]


async def read_form(request: Request) -> dict[str, str]:
    """A file's name is under its field's name and "-name". One in a field called "file-..." is given as text."""
    if request.method != "POST":
        return {}
    fields = {}
    for name, value in (await _parsed(request)).items():
        if isinstance(value, UploadFile):
            fields[f"{name}-name"] = value.filename or ""
            value = decode(await _content(value)) if name.startswith("file-") else ""
        fields[name] = value.replace("\r\n", "\n").replace("\0", "").encode(errors="replace").decode()
    return fields


Form = Annotated[dict[str, str], Depends(read_form)]
Uploads = Annotated[list[Upload], Depends(_read_uploads)]


def _anyone(request: Request, host: TheHost, form: Form, uploads: Uploads) -> Visit:
    return Visit(host, request, viewer_of(request, host), form, uploads)


def _member(request: Request, host: TheHost, _: SignedIn, form: Form, uploads: Uploads) -> Visit:
    return _anyone(request, host, form, uploads)


Anyone = Annotated[Visit, Depends(_anyone)]
Member = Annotated[Visit, Depends(_member)]  # name it after the seat, among a route's arguments
