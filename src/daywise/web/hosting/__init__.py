"""Many events on one server: the front page, the host's pages, and each event's own app under its path."""

from daywise.web.hosting.app import SiteApp

__all__ = ["SiteApp"]
