"""What a mail can ask for. Thin, like the CLI: both only call `pbem.hosting`."""
