"""Getting a moderated turn's result: from the GM's draft, from a folder, or from an outside program."""
