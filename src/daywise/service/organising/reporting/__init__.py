"""The organiser's figures and previews: worked out in the background, and stored for any worker to show."""
