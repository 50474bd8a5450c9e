"""From an organiser's file to an event's first programme. It knows no HTTP.

`inquiry` finds out what a file leaves unsaid. `progress` keeps the file with the answers, so that either can be
changed, and stores what they give. `guesses` lists what then deserves a second look.
"""
