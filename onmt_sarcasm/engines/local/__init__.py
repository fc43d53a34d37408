"""Language models on this machine: converted once and run by CTranslate2, or else run by transformers."""
