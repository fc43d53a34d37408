# Stage 1: a sentiment classifier, P against N, whose self-attention marks the words to drop.
model_task: classifier
data:
  positive: {path_src: $build/corpora/P.train.txt, label: 1}
  negative: {path_src: $build/corpora/N.train.txt, label: 0}
  valid_positive: {path_src: $build/corpora/P.valid.txt, label: 1}
  valid_negative: {path_src: $build/corpora/N.valid.txt, label: 0}
src_vocab: $build/corpora/vocab.txt
save_model: $build/$profile/checkpoints/neutralizer
export_model: $build/$profile/model/neutralizer
keep_checkpoint: 2
seed: 1

word_vec_size: 128
hidden_size: 200
dropout: 0.3
optim: adam
learning_rate: 0.002
valid_batch_size: 256
report_every: 200

profiles:
  smoke: {src_vocab_size: 500, word_vec_size: 16, hidden_size: 16, train_steps: 30, valid_steps: 30, report_every: 10}
  cpu: &cpu
    src_vocab_size: 8000
    layers: 1
    batch_size: 128
    train_steps: 1500
    start_decay_steps: 900
    decay_steps: 300
    valid_steps: 250
    save_checkpoint_steps: 500
  full: *cpu
  paper:  # Ten epochs.
    src_vocab_size: 20000
    layers: 2
    batch_size: 32
    learning_rate: 0.001
    train_steps: 23550
    valid_steps: 2355
    save_checkpoint_steps: 2355
