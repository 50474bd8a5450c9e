"""Language models: their files, running them, and the embeddings that they give."""
