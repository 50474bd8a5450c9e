"""The event's programme: its `history`, the `live` one, `proposals` that wait, and what `starts` of a server bring."""

from daywise.store.programmes.history import Edition
from daywise.store.programmes.live import Programmes
from daywise.store.programmes.proposals import Proposals

__all__ = ["Edition", "Programmes", "Proposals"]
