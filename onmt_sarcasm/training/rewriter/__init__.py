"""`make rewriter`: choosing the pairs, fine-tuning, and exporting. Only this folder needs torch."""
