"""A programme as a table with a row for each showing. Grids and feeds are turned into one too."""
