"""What organisers and researchers learn from a crowd."""
