"""Why a line was not acted on, in the words of mail/faults.j2. Mail, the CLI and the web all show the same."""

import logging
from typing import Any

from engine.forms import Problem
from pbem.reports import markup
from pbem.reports.templates import TemplateFault, Templates, built_in_templates

log = logging.getLogger(__name__)


def worded(templates: Templates, name: str, /, **facts: Any) -> str:
    try:
        source = templates.macro("mail/faults.j2", name, {}, facts)
    except TemplateFault as fault:  # which must not cost a player the rest of the mail
        log.warning("%s", fault)
        source = built_in_templates().macro("mail/faults.j2", name, {}, facts)
    return " ".join(markup.verbatim(str(source)).split())


def message_of(templates: Templates, problem: Problem) -> str:
    """A ruleset words its own refusals."""
    facts = {"usages": problem.usages} if problem.kind == "unread" else {}
    return worded(templates, problem.kind, **facts) if problem.kind else problem.message
