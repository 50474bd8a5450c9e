"""From the solver's route to what the attendee reads: visits, alternatives, and why something was missed."""
