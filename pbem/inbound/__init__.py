"""A mail's way in: extract, identify, parse and answer queries in a worker; then authorise, execute and answer."""
