"""What each mail command does. pbem.mail_commands names its function here; the work itself is hosting's."""
