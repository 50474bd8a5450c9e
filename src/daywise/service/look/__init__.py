"""An event's own look: its colour, logo, words, links and floor plan. All of it is kept in the event's store."""
