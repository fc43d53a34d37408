"""From data to weights: the corpora, each model's training data, the rewriter's fine-tuning, and provenance."""
