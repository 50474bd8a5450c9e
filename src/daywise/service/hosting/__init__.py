"""Many events on one server: the `site` with its list of them, those that are `awake`, and the `rounds` of the rest."""

from daywise.service.hosting.site import HostedEvent, Site, is_stand_in

__all__ = ["HostedEvent", "Site", "is_stand_in"]
