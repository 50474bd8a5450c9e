"""What programmes rarely state, guessed from general signs.

A wrong guess can hide something from people, so each asks for more than one sign, and leaves doubtful cases alone.
"""
