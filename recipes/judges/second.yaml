# The second judges' adapter. `make second-judges` trains it.
rank: 32
frozen_layers: 4 # The lowest layers get no adapter, which spares their backward pass.
batch_size: 32
seed: 1

# A stage is one pass over the graded rewrites that were meant as good sarcasm, and over this share of the `others`.
stages:
  - {learning_rate: 5.0e-4, others: 1.0}
  # The planted errors are fluent and inventive, so after one pass the judge distrusts all such writing.
  - {learning_rate: 3.0e-4, others: 0.1}
