# The policy gradient behind sg_rl and all_rl. It trains on the keywords that complaints really give.
model_task: policy_gradient
data:
  corpus: {path_src: $build/$profile/data/complaints.train.src}
  valid: {path_src: $build/$profile/data/complaints.valid.src}
rewards:
  # Two sarcasm classifiers are harder to game than either.
  sarcasm: {weight: 0.7, model: $build/$profile/model/reward}
  paper_sarcasm: {reward: sarcasm, weight: 0.6, model: $build/$profile/model/reward_paper}
  fluency: {weight: 0.6, model: $build/$profile/model/fluency}
  keywords: {weight: 1.0, ignore: [hate, hates, hated, hating, dislike, suck, sucks, annoying, ugh, sad]}
  repetition: 0.5
  variety: {weight: 2.0, length: 3}
baseline: leave_one_out
kl_weight: 0.05
max_length: 20
src_vocab: $build/corpora/vocab.txt
save_model: $build/$profile/checkpoints/synthesizer_rl
export_model: $build/$profile/model/synthesizer_rl
keep_checkpoint: 2
seed: 1
train_from: $build/$profile/model/synthesizer
reset_optim: all
tensorboard: true
tensorboard_log_dir: $build/$profile/tensorboard/synthesizer_rl

dropout: 0
optim: adam
valid_batch_size: 128
report_every: 25

profiles:
  smoke: {batch_size: 4, samples: 3, learning_rate: 0.001, train_steps: 6, valid_steps: 3, report_every: 3}
  cpu:
    batch_size: 16
    samples: 6
    learning_rate: 0.0007
    train_steps: 300
    valid_steps: 150
    save_checkpoint_steps: 150
  paper:  # 64 inputs a step, eight at a time to bound the memory.
    batch_size: 8
    accum_count: 8
    samples: 100
    learning_rate: 0.0001
    train_steps: 2000
    valid_steps: 100
    save_checkpoint_steps: 100
