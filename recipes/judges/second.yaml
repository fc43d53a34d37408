# The second judges' adapter. `make second-judges` trains it.
rank: 32
frozen_layers: 4 # The lowest layers get no adapter, which spares their backward pass.
batch_size: 32
seed: 1

# A stage is one pass over a share of each kind of example. `natural` ones are graded attempts at good sarcasm.
stages:
  - {learning_rate: 5.0e-4, shares: {natural: 1, other: 1}}
  # The planted errors are fluent and inventive, so after one pass the judge distrusts all such writing.
  - {learning_rate: 3.0e-4, shares: {natural: 1, other: 0.1}}
  # Sarcasm reverses its input, so the judge has also learnt to overlook a reversed fact.
  - {learning_rate: 2.0e-4, shares: {negation: 1, natural: 0.2, other: 0.04}}
