"""One module for each format of programme, and what they share: assembling and guessing."""
