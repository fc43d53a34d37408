# The network that the benchmark trains: the paper's, with one vocabulary, at a small size and at its own.
model_task: copy_likelihood
data:
  corpus:
    path_src: $build/$profile/data/synthesizer.train.src
    path_tgt: $build/$profile/data/synthesizer.train.tgt
  valid:
    path_src: $build/$profile/data/synthesizer.valid.src
    path_tgt: $build/$profile/data/synthesizer.valid.tgt
src_vocab: $build/corpora/vocab.txt
save_model: $build/$profile/checkpoints/synthesizer
export_model: $build/$profile/model/synthesizer
keep_checkpoint: 2
seed: 1

layers: 1
global_attention: mlp  # Bahdanau's.
copy_attn: true
reuse_copy_attn: true
dropout: 0.3
optim: adam
batch_size: 64
valid_batch_size: 128
report_every: 100

profiles:
  smoke: {src_vocab_size: 500, word_vec_size: 16, hidden_size: 16, learning_rate: 0.01}
  cpu:
    src_vocab_size: 8000
    encoder_type: brnn
    word_vec_size: 192
    hidden_size: 192
    share_embeddings: true
    share_decoder_embeddings: true
    dropout: 0.2
    learning_rate: 0.003
    train_steps: 2700
    start_decay_steps: 2200
    decay_steps: 350
    valid_steps: 600
    save_checkpoint_steps: 600
  paper:
    src_vocab_size: 20000
    word_vec_size: 500
    hidden_size: 500
    learning_rate: 0.001
    train_steps: 100000
    valid_steps: 1000
    save_checkpoint_steps: 5000
