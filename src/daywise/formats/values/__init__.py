"""Single values as files hold them: times and text."""
