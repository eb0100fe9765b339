"""`make bench`: each measure beside its yardstick. Name measures to run only those."""

import logging
import sys

from pbem.process_pool import calm_garbage_collection
from tests.bench import commands, mails, turns, web

OF_TURNS = turns.resolve, turns.turn, turns.storage, turns.house_rules, turns.thousand, turns.history
OF_MAIL = mails.mail, mails.latency, mails.load, mails.stored_mail

if __name__ == "__main__":
    logging.disable(logging.WARNING)
    calm_garbage_collection()  # as the daemon does; the yardsticks gain by it too
    for measure in (*OF_TURNS, *OF_MAIL, web.web, web.pages, commands.status, commands.start_up):
        if measure.__name__ in sys.argv[1:] or not sys.argv[1:]:
            measure()
