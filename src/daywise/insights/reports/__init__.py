"""Tables and charts, for the terminal, files and pages."""
