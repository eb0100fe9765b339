"""A person: their addresses, credentials, preferences and absences."""
