"""What an attendee lets others see, and what friends plan together."""
