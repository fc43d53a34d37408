# The sarcasm reward: as the paper's, with more negatives. Plain text from the sources of S (corpus T) means that
# telling the sources apart is not enough, and plain complaints (C) that a sore subject is not. The sentences of S
# that praise a situation (G) count four times, since they are the kind that the pipeline writes.
model_task: classifier
data:
  sarcastic: {path_src: $build/$profile/data/reward.train.S, label: 1}
  contrasts: {path_src: $build/$profile/data/reward.train.G, label: 1, weight: 3}
  positive: {path_src: $build/$profile/data/reward.train.P, label: 0}
  negative: {path_src: $build/$profile/data/reward.train.N, label: 0}
  plain: {path_src: $build/$profile/data/reward.train.T, label: 0}
  complaints: {path_src: $build/$profile/data/reward.train.C, label: 0}
  valid_sarcastic: {path_src: $build/$profile/data/reward.valid.S, label: 1}
  valid_plain: {path_src: $build/$profile/data/reward.valid.T, label: 0}
src_vocab: $build/corpora/vocab.txt
save_model: $build/$profile/checkpoints/reward
export_model: $build/$profile/model/reward
keep_checkpoint: 2
seed: 1

dropout: 0.3
optim: adam
learning_rate: 0.002
valid_metric: auc
valid_batch_size: 256
report_every: 200

profiles:
  smoke: {src_vocab_size: 500, word_vec_size: 16, hidden_size: 16, train_steps: 30, valid_steps: 30, report_every: 10}
  cpu: &cpu
    src_vocab_size: 20000
    word_vec_size: 64
    hidden_size: 96
    param_init: 0.05
    layers: 1
    batch_size: 128
    train_steps: 5000
    start_decay_steps: 2500
    decay_steps: 800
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
