"""Reads what someone typed into subjects, and tells them how it was understood."""
