"""From a programme to the solver's arrays: the timetable, the candidates, and one attendee's problem."""
