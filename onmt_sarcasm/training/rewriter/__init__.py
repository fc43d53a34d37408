"""Training the default system: `make rewriter` from its base, and `onmt-sarcasm finetune` from the shipped model."""
