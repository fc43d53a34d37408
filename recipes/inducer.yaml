# Stage 2: learns to put back what the neutralizer drops from positive sentences.
model_task: copy_likelihood
data:
  corpus:
    path_src: $build/$profile/data/inducer.train.src
    path_tgt: $build/$profile/data/inducer.train.tgt
  valid:
    path_src: $build/$profile/data/inducer.valid.src
    path_tgt: $build/$profile/data/inducer.valid.tgt
src_vocab: $build/corpora/vocab.txt
save_model: $build/$profile/checkpoints/inducer
export_model: $build/$profile/model/inducer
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
  smoke: {src_vocab_size: 500, word_vec_size: 16, hidden_size: 16, train_steps: 30, valid_steps: 30, report_every: 10, learning_rate: 0.01}
  cpu: &cpu
    src_vocab_size: 8000
    share_vocab: false
    tgt_vocab: $build/corpora/vocab.txt
    tgt_vocab_size: 2000
    encoder_type: brnn
    word_vec_size: 96
    hidden_size: 160
    dropout: 0.1
    learning_rate: 0.003
    train_steps: 1200
    start_decay_steps: 800
    decay_steps: 150
    valid_steps: 600
    save_checkpoint_steps: 600
  full: {<<: *cpu, train_steps: 2400, start_decay_steps: 1400, decay_steps: 350}
  paper:
    src_vocab_size: 20000
    word_vec_size: 500
    hidden_size: 500
    learning_rate: 0.001
    train_steps: 100000
    valid_steps: 1000
    save_checkpoint_steps: 5000
