# The UNMT baseline (Artetxe et al. 2018): literal (0) and sarcastic (1) as two languages with no parallel text.
model_task: unmt
data:
  positive: {path_src: $build/corpora/P.train.txt, label: 0, weight: 1}
  negative: {path_src: $build/corpora/N.train.txt, label: 0, weight: 1}
  sarcastic: {path_src: $build/corpora/S.train.txt, label: 1, weight: 2}
  valid_positive: {path_src: $build/corpora/P.valid.txt, label: 0}
  valid_negative: {path_src: $build/corpora/N.valid.txt, label: 0}
  valid_sarcastic: {path_src: $build/corpora/S.valid.txt, label: 1}
corpus_weights: shares  # So that the styles are even.
src_vocab: $build/corpora/vocab.txt
save_model: $build/$profile/checkpoints/unmt
export_model: $build/$profile/model/unmt
keep_checkpoint: 2
seed: 1

optim: adam
valid_batch_size: 128
report_every: 100

profiles:
  smoke:
    src_vocab_size: 100
    word_vec_size: 16
    hidden_size: 16
    share_embeddings: true
    embedding_epochs: 1
    batch_size: 16
    learning_rate: 0.01
    autoencoder_steps: 15
    train_steps: 20
    valid_steps: 20
    report_every: 10
  cpu: &cpu
    src_vocab_size: 4000
    max_length: 20
    word_vec_size: 80
    hidden_size: 160
    share_embeddings: true
    embedding_epochs: 2
    param_init: 0
    dropout: 0
    batch_size: 64
    learning_rate: 0.003
    autoencoder_steps: 450
    train_steps: 700
    start_decay_steps: 550
    decay_steps: 100
    valid_steps: 100
    save_checkpoint_steps: 50
  full: {<<: *cpu, autoencoder_steps: 800, train_steps: 1400, start_decay_steps: 1100, decay_steps: 200, valid_steps: 350}
  paper:  # A step holds about 50 sentences of each style.
    src_vocab_size: 30000
    max_length: 50
    word_vec_size: 300
    hidden_size: 600
    layers: 2
    dropout: 0.3
    batch_size: 100
    learning_rate: 0.0002
    learning_rate_decay: 1
    train_steps: 300000
    valid_steps: 5000
    save_checkpoint_steps: 5000
