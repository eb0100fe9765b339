"""What can happen to a game. The CLI and the mail commands both come here."""
