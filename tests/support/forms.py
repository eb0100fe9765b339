"""Pages as a browser with no JavaScript uses them. It taps every button twice, and the second tap must do nothing."""

from typing import NamedTuple
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser
from sqlmodel import func, select

from pbem.store.schema import Entry, Game, Outbox, Player
from tests.support.web import Client


class Form(NamedTuple):
    address: str
    values: dict


def words(node):
    return " ".join(node.text().split())


def _filled(form):
    """What a browser would send of it, and None for a box that is not ticked."""
    values = {}
    for field in form.css("input[name], select[name], textarea[name]"):
        given = field.attributes
        if field.tag == "select":
            value = (field.css_first("option[selected]") or field.css_first("option")).attributes["value"] or ""
        elif given.get("type") in ("checkbox", "file"):
            value = given["value"] if "checked" in given else None
        else:
            value = field.text() if field.tag == "textarea" else given.get("value") or ""
        values[given["name"]] = value
    return values


class Page:
    def __init__(self, web, client, answer):
        self.web, self.client, self.status, self.url = web, client, answer.status_code, answer.url
        self.html = LexborHTMLParser(answer.text)
        self.text = words(self.html.css_first("main"))
        assert self.status < 500, self.text

    @property
    def said(self):
        """The outcome, refusal or question."""
        return " ".join(map(words, self.html.css("#notice, #trouble, #confirm > div:first-child")))

    @property
    def buttons(self):
        return [words(button) for button in self.html.css("main button")]

    def _form(self, node):
        return Form(urljoin(self.url, node.attributes.get("action") or ""), _filled(node))

    def forms(self):
        return list(map(self._form, self.html.css("form[method=post]")))

    def value(self, name):
        return next(form.values[name] for form in self.forms() if name in form.values)

    def open(self, path):
        return Page(self.web, self.client, self.client.get(path))

    def follow(self, name):
        link = next((link for link in self.html.css("a") if words(link).startswith(name)), None)
        assert link, f"no link {name} in: {self.text}"
        return self.open(urljoin(self.url, link.attributes["href"]))

    def _work_done(self):
        with self.web.service.read() as work:
            counts = func.count(Outbox.id), func.count(Entry.id), func.count(Player.id), func.sum(Game.revision)
            return [work.session.exec(select(count)).one() for count in counts]

    def press(self, name, fields=None, /, **more):
        """A field's value is text, True or None for a box, or a mapping from files' names to their bytes."""
        pairs = [(form, button) for form in self.html.css("form") for button in form.css("button")]
        found = [pair for pair in pairs if words(pair[1]).startswith(name)]
        assert found, f"no button {name} in: {self.text}"
        (form, button), typed = found[0], (fields or {}) | more
        address, values = self._form(form)
        assert typed.keys() <= values.keys(), f"the form has only {list(values)}"
        values |= {field: "yes" if value is True else value for field, value in typed.items()}
        if "name" in button.attributes:
            values[button.attributes["name"]] = button.attributes["value"]
        files = [(field, file) for field, value in values.items() if isinstance(value, dict) for file in value.items()]
        data = {field: value for field, value in values.items() if not isinstance(value, dict | None)}
        first, done = self.client.post(address, data=data, files=files), self._work_done()
        second = self.client.post(address, data=data, files=files)
        assert (second.status_code, second.url, self._work_done()) == (first.status_code, first.url, done)
        return Page(self.web, self.client, second)

    def agree(self):
        return self.press("Yes")


def visit(web, path, address=None):
    client = web.signed_in(address) if address else Client(web.url)
    return Page(web, client, client.get(path))


def sign_up(page, address, name):
    """From the sign-in form."""
    page.press("Mail me a link", address=address, name=name)
    return page.open(page.web.link_for(address)).press("Sign in")
