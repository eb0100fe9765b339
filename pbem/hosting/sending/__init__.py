"""Mail on its way out: the outbox, press, alerts and the caps on them."""
