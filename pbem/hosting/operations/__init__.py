"""Keeping the service going: delivery, health, backups, pruning and erasing."""
