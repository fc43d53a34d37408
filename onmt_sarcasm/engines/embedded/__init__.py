"""The int8 T5 on ONNX Runtime, and beam search over it."""
