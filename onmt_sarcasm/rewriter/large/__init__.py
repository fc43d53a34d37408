"""The `rewriter_large` system: a 1.7B writer, several drafts, and a critic that chooses among them."""
