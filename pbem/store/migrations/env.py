"""Alembic's entry point. pbem.store.upgrade supplies the connection and its transaction."""

from alembic import context

from pbem.store.schema import Row

context.configure(
    connection=context.config.attributes["connection"], target_metadata=Row.metadata, render_as_batch=True
)
context.run_migrations()
