"""Single values as files hold them: dates and times, text, details such as prices, and JSON."""
