# The second judges' adapter. `make second-judges` trains it.
rank: 32
frozen_layers: 4 # The lowest layers get no adapter, which spares their backward pass.
epochs: 1
batch_size: 32
learning_rate: 5.0e-4
seed: 1
