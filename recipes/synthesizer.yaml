# Stage 4: goes on from synthesizer_plain, and learns to write a sarcastic sentence from its keywords, by likelihood.
model_task: copy_likelihood
data:
  corpus:
    path_src: $build/$profile/data/synthesizer.train.src
    path_tgt: $build/$profile/data/synthesizer.train.tgt
  contrasts:
    path_src: $build/$profile/data/contrasts.train.src
    path_tgt: $build/$profile/data/contrasts.train.tgt
    weight: 3
  complaints:
    path_src: $build/$profile/data/contrasts.train.plain_src
    path_tgt: $build/$profile/data/contrasts.train.plain_tgt
    weight: 3
  valid:
    path_src: $build/$profile/data/synthesizer.valid.src
    path_tgt: $build/$profile/data/synthesizer.valid.tgt
save_model: $build/$profile/checkpoints/synthesizer
export_model: $build/$profile/model/synthesizer
keep_checkpoint: 2
seed: 1
train_from: $build/$profile/model/synthesizer_plain
reset_optim: all

dropout: 0.2
optim: adam
batch_size: 128
valid_batch_size: 128
report_every: 100

profiles:
  smoke: {batch_size: 64, train_steps: 30, valid_steps: 30, report_every: 10, learning_rate: 0.01}
  cpu:
    dropout: 0.1
    learning_rate: 0.002
    train_steps: 1500
    start_decay_steps: 900
    decay_steps: 200
    valid_steps: 750
    save_checkpoint_steps: 500
  full:
    learning_rate: 0.001
    train_steps: 4000
    start_decay_steps: 2000
    decay_steps: 600
    valid_steps: 500
    save_checkpoint_steps: 500
  paper:
    dropout: 0.3
    batch_size: 64
    learning_rate: 0.001
    train_steps: 100000
    valid_steps: 1000
    save_checkpoint_steps: 5000
