"""What programmes rarely state, guessed from general signs."""
