"""What activities and typed interests say: words and embeddings."""
