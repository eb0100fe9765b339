"""Mail itself: IMAP, SMTP and Maildir, and reading and composing messages. It knows no game."""
