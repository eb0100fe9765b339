"""All wording that a player reads, as Jinja templates."""
