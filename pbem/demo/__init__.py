"""`pbem demo`: the real daemon and scripted players, on mail servers of their own."""
