"""What can happen to a game, a sheet or a player. Mail, the CLI and the web all come here."""
