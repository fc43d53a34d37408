# The fluency reward: real sentences against corrupted copies, two of each.
model_task: classifier
data:
  real: {path_src: $build/$profile/data/fluency.train.real, label: 1, weight: 2}
  corrupt: {path_src: $build/$profile/data/fluency.train.corrupt, label: 0}
  valid_real: {path_src: $build/$profile/data/fluency.valid.real, label: 1, weight: 2}
  valid_corrupt: {path_src: $build/$profile/data/fluency.valid.corrupt, label: 0}
src_vocab: $build/corpora/vocab.txt
save_model: $build/$profile/checkpoints/fluency
export_model: $build/$profile/model/fluency
keep_checkpoint: 2
seed: 1

dropout: 0
optim: adam
learning_rate: 0.004
valid_metric: auc
valid_batch_size: 256
report_every: 200

profiles:
  smoke: {src_vocab_size: 500, word_vec_size: 16, hidden_size: 16, train_steps: 30, valid_steps: 30, report_every: 10}
  cpu: &cpu
    src_vocab_size: 8000
    word_vec_size: 128
    hidden_size: 160
    layers: 1
    batch_size: 128
    train_steps: 2000
    start_decay_steps: 1500
    decay_steps: 250
    valid_steps: 1000
    save_checkpoint_steps: 1000
  full: *cpu
  paper:
    src_vocab_size: 20000
    word_vec_size: 300
    hidden_size: 300
    layers: 2
    batch_size: 64
    learning_rate: 0.001
    train_steps: 20000
    valid_steps: 1000
    save_checkpoint_steps: 2000
