# The synthesizer's start: it learns English by writing plain sentences from their keywords.
model_task: copy_likelihood
data:
  corpus:
    path_src: $build/$profile/data/plain.train.src
    path_tgt: $build/$profile/data/plain.train.tgt
  valid:
    path_src: $build/$profile/data/plain.valid.src
    path_tgt: $build/$profile/data/plain.valid.tgt
src_vocab: $build/corpora/vocab.txt
save_model: $build/$profile/checkpoints/synthesizer_plain
export_model: $build/$profile/model/synthesizer_plain
keep_checkpoint: 2
seed: 1

layers: 1
global_attention: mlp  # Bahdanau's.
copy_attn: true
reuse_copy_attn: true
dropout: 0.1
optim: adam
batch_size: 128
valid_batch_size: 128
report_every: 100

profiles:
  smoke: {src_vocab_size: 500, word_vec_size: 16, hidden_size: 16, batch_size: 64, train_steps: 10, valid_steps: 10, report_every: 10, learning_rate: 0.01}
  cpu: &cpu
    src_vocab_size: 16000
    # It writes small words and copies the rest, so a short list serves, at a fraction of the output layer's cost.
    share_vocab: false
    tgt_vocab: $build/corpora/vocab.txt
    tgt_vocab_size: 2000
    encoder_type: brnn
    word_vec_size: 128
    hidden_size: 192
    learning_rate: 0.003
    train_steps: 1700
    start_decay_steps: 1500
    valid_steps: 850
    save_checkpoint_steps: 500
  full:
    <<: *cpu
    word_vec_size: 160
    hidden_size: 384
    learning_rate: 0.002
    train_steps: 5000
    start_decay_steps: 3000
    decay_steps: 800
    valid_steps: 500
  paper:
    src_vocab_size: 20000
    word_vec_size: 500
    hidden_size: 500
    dropout: 0.3
    batch_size: 64
    learning_rate: 0.001
    train_steps: 20000
    valid_steps: 1000
    save_checkpoint_steps: 5000
