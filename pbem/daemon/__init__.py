"""`pbem serve`: collecting mail, running what is due, and sending."""
