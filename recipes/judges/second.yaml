# The second judges' adapter. `make second-judges` trains it.
rank: 32
frozen_layers: 0 # The lowest layers that get no adapter. More train faster, and judge worse.
batch_size: 32
seed: 1

# A stage is one pass over a share of each kind of example. `natural` and `witty` ones are graded attempts at
# good sarcasm, the second by a large chat model. `reading` ones were graded in blind readings.
# Sarcasm reverses its input, so without the `negation` pairs the judge also overlooks a reversed fact.
stages:
  - {learning_rate: 5.0e-4, shares: {natural: 1, witty: 1, other: 1, negation: 0.5}}
  # The planted errors are fluent and inventive, so after one pass the judge distrusts all such writing.
  - {learning_rate: 3.0e-4, shares: {natural: 1, witty: 1, other: 0.1, negation: 0.5}}
  - {learning_rate: 2.0e-4, shares: {natural: 1, witty: 1, other: 0.05, negation: 0.2}}
  # Readers who see outputs side by side are harder on a near copy, and kinder to a free paraphrase.
  - {learning_rate: 2.0e-4, shares: {reading: 1, natural: 0.04, witty: 0.04, other: 0.03, negation: 0.12}}
  - {learning_rate: 1.2e-4, shares: {reading: 0.2, witty: 0.45, other: 0.01, negation: 0.04}}
