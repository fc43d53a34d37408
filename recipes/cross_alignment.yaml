# The ST baseline (Shen et al. 2017): a cross-aligned auto-encoder of literal (0) and sarcastic (1) sentences.
model_task: cross_alignment
data:
  positive: {path_src: $build/corpora/P.train.txt, label: 0, weight: 1}
  negative: {path_src: $build/corpora/N.train.txt, label: 0, weight: 1}
  sarcastic: {path_src: $build/corpora/S.train.txt, label: 1, weight: 2}
  valid_positive: {path_src: $build/corpora/P.valid.txt, label: 0}
  valid_negative: {path_src: $build/corpora/N.valid.txt, label: 0}
  valid_sarcastic: {path_src: $build/corpora/S.valid.txt, label: 1}
corpus_weights: shares  # So that the styles are even.
src_vocab: $build/corpora/vocab.txt
save_model: $build/$profile/checkpoints/cross_alignment
export_model: $build/$profile/model/cross_alignment
keep_checkpoint: 2
seed: 1

optim: adam
valid_batch_size: 128
report_every: 100
param_init: 0

profiles:
  smoke:
    src_vocab_size: 500
    word_vec_size: 16
    hidden_size: 16
    style_size: 4
    filters: 4
    batch_size: 16
    learning_rate: 0.01
    autoencoder_steps: 10
    train_steps: 20
    valid_steps: 20
    report_every: 10
  cpu: &cpu
    src_vocab_size: 3000
    max_length: 15
    word_vec_size: 96
    hidden_size: 256
    style_size: 32
    filters: 32
    share_embeddings: true
    dropout: 0.1
    batch_size: 64
    learning_rate: 0.003
    autoencoder_steps: 800
    train_steps: 1400
    start_decay_steps: 1200
    decay_steps: 200
    valid_steps: 200
    save_checkpoint_steps: 200
  full: {<<: *cpu, autoencoder_steps: 1400, train_steps: 2800, start_decay_steps: 2400, decay_steps: 400, valid_steps: 700}
  paper:  # Twenty epochs. A step holds about 64 sentences of each style.
    src_vocab_size: 30000
    src_words_min_frequency: 5
    max_length: 20
    word_vec_size: 100
    hidden_size: 700
    style_size: 200
    filters: 128
    temperature: 0.001
    dropout: 0.5
    batch_size: 128
    learning_rate: 0.0001
    train_steps: 19200
    valid_steps: 960
    save_checkpoint_steps: 960
