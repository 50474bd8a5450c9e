from hosting import add_event, host, site, site_app  # noqa: F401
