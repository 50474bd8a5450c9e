"""What is kept beside an attendee's account: tokens, steps to undo, the replanning state and push subscriptions."""
