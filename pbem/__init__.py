"""The host: everything that touches the world."""

from pbem.released import names

names.install()
