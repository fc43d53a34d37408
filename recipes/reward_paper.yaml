# The paper's reward: S against P and N. Much of what it learns is which source a sentence came from.
model_task: classifier
data:
  sarcastic: {path_src: $build/$profile/data/reward.train.S, label: 1}
  positive: {path_src: $build/$profile/data/reward.train.P, label: 0}
  negative: {path_src: $build/$profile/data/reward.train.N, label: 0}
  valid_sarcastic: {path_src: $build/$profile/data/reward.valid.S, label: 1}
  valid_positive: {path_src: $build/$profile/data/reward.valid.P, label: 0}
  valid_negative: {path_src: $build/$profile/data/reward.valid.N, label: 0}
src_vocab: $build/corpora/vocab.txt
save_model: $build/$profile/checkpoints/reward_paper
export_model: $build/$profile/model/reward_paper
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
    src_vocab_size: 8000
    word_vec_size: 128
    hidden_size: 160
    layers: 1
    batch_size: 128
    train_steps: 1200
    start_decay_steps: 800
    decay_steps: 200
    valid_steps: 600
    save_checkpoint_steps: 400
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
