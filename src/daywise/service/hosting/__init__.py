"""Many events on one server: the `site` with its list of them, and the `rounds` of their background work."""

from daywise.service.hosting.site import HostedEvent, Site, is_stand_in

__all__ = ["HostedEvent", "Site", "is_stand_in"]
