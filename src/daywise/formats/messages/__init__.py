"""What reading a file has to say: `places` (where), `questions` (what the file leaves unsaid), `faults` (what is wrong
with a file or a table) and `entries` (what is wrong with one entry or value)."""
