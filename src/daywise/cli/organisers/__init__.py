"""The commands for organisers."""
