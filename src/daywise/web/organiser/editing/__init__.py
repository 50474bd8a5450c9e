"""The organiser's pages that change the programme."""
