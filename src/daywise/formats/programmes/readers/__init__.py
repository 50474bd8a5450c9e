"""One reader for each format. Each gives a `RawProgramme`, and leaves zones, repeats and guesses to assembling."""
