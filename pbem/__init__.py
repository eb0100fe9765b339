"""The host: everything that touches the world."""
