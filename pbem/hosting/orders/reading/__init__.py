"""From a seat's lines to a Request. It only reads, so it runs with no write lock."""
