"""Tables of any kind: sheets, headers and numbers."""
