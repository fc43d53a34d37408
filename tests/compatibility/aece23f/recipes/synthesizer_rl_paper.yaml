# Equation 4 as the paper gives it: its classifier is the only reward, with no baseline and no KL cost.
model_task: policy_gradient
data:
  corpus: {path_src: $build/$profile/data/synthesizer.train.src}
  valid: {path_src: $build/$profile/data/complaints.valid.src}
rewards:
  sarcasm: {model: $build/$profile/model/reward_paper}
baseline: none
src_vocab: $build/corpora/vocab.txt
save_model: $build/$profile/checkpoints/synthesizer_rl_paper
export_model: $build/$profile/model/synthesizer_rl_paper
keep_checkpoint: 2
seed: 1
train_from: $build/$profile/model/synthesizer
reset_optim: all
tensorboard: true
tensorboard_log_dir: $build/$profile/tensorboard/synthesizer_rl_paper

dropout: 0
optim: adam
valid_batch_size: 128
report_every: 25

profiles:
  smoke: {batch_size: 4, samples: 3, learning_rate: 0.001, train_steps: 6, valid_steps: 3, report_every: 3}
  cpu:
    batch_size: 16
    samples: 6
    learning_rate: 0.001
    train_steps: 200
    valid_steps: 100
    save_checkpoint_steps: 100
  paper:  # 64 inputs a step, eight at a time to bound the memory.
    batch_size: 8
    accum_count: 8
    samples: 100
    learning_rate: 0.0001
    train_steps: 2000
    valid_steps: 100
    save_checkpoint_steps: 100
