"""Getting a GM started: `pbem init` and `pbem doctor`."""
