"""The commands for attendees."""
