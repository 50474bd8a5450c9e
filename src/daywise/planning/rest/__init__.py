"""Gives the days a shape: suggestions leave a night and time to eat, as far as the attendee's own picks do."""
