from databases import database, store  # noqa: F401
