"""Finding a mail's faults before anything is posted or rolled.

The mail is carried out by the turn's own steps, on a copy of what its writer can see and with dice that count for
nothing. No step's refusal depends on a die or on a secret, so what passes here passes at the table.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

from engine.dice import Dice
from engine.forms import Order, OrderError, Problem
from games.fading_suns.actions import Action, EndWhisper, InCharacter, MakeNpc, OutOfCharacter, Say, SetTraits, Whisper
from games.fading_suns.corrections import respelt
from games.fading_suns.events import WRAPPED_LINE
from games.fading_suns.post import Mendable, Post
from games.fading_suns.steps import carry_out, points
from games.fading_suns.tables import Limits
from games.fading_suns.view import TableView, as_campaign

Orders = Sequence[Order[Action]]


def rehearse(view: TableView, seat: str, orders: Orders) -> list[Problem]:
    if problems := list(islice(_too_long(orders, view.tables.limits), 1)):
        return problems
    post = Post(as_campaign(view), seat, Dice(b"rehearsal"))
    spent = points.spent(post)
    for order in orders:
        try:
            carry_out(post, order.action)
        except Mendable as error:
            fix = respelt(order.text, error.typed, error.meant, after_verb=True)
            problems.append(Problem(order.line, order.text, str(error), fix, error.misspelt))
        except OrderError as error:
            if all(problem.message != str(error) for problem in problems):
                problems.append(_problem(order, str(error)))
    problems = problems or list(_leaks(orders))
    # The budget binds the mail as a whole, so that points can be moved in any order.
    if purchases := [order for order in orders if isinstance(order.action, SetTraits)]:
        try:
            points.check_budget(post, spent)
        except OrderError as error:
            problems.append(_problem(purchases[-1], str(error)))
    if orders and not problems and not post.events:
        problems.append(_problem(orders[-1], "This changes nothing, so there is nothing to post."))
    return problems


def _leaks(orders: Orders) -> Iterator[Problem]:
    """Signs that private words are about to reach the whole table."""
    for order, following in zip_longest(orders, [order.action for order in orders[1:]]):
        action = order.action
        # A reply to a whisper starts with one that its writer did not type, and may at once turn elsewhere.
        turns_away = isinstance(following, Whisper | EndWhisper)
        if isinstance(action, Whisper) and (following is None or (turns_away and order is not orders[0])):
            yield _problem(order, "This whisper is empty. Put the private words below it, not above.")
        if action == OutOfCharacter(None) and (following is None or turns_away or isinstance(following, InCharacter)):
            yield _problem(order, 'Nothing follows this. Put your words after "/ooc", or on the lines below it.')
        wrappable = (action.secret or isinstance(action, MakeNpc | OutOfCharacter)) and len(order.text) in WRAPPED_LINE
        if wrappable and isinstance(following, Say) and following.text[0].islower():
            yield _problem(order, "This private line seems to have wrapped into the prose below it. Shorten it.")


def _too_long(orders: Orders, limits: Limits) -> Iterator[Problem]:
    commands = letters = lines = 0
    for order in orders:
        if isinstance(order.action, Say | OutOfCharacter):
            letters += len(order.text)
            lines += order.text.count("\n") + 1
        if not isinstance(order.action, Say):
            commands += 1
        if commands > limits.commands:
            yield _problem(order, f"A mail may hold {limits.commands} commands. Send the rest in another.")
        if letters > limits.letters or lines > limits.lines:
            yield _problem(order, f"A post may have {limits.letters} characters and {limits.lines} lines. Split it.")


def _problem(order: Order[Action], message: str) -> Problem:
    is_prose = isinstance(order.action, Say)
    return Problem(order.line, order.text.partition("\n")[0][:200] if is_prose else order.text, message)
