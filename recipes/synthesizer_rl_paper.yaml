# Equation 4 as the paper gives it: its classifier is the only reward, with no baseline and no KL cost.
# Left to run, it games the classifier, so the weights kept are those that validate best on fluency and keywords too.
model_task: policy_gradient
data:
  corpus: {path_src: $build/$profile/data/synthesizer.train.src}
  valid: {path_src: $build/$profile/data/complaints.valid.src}
rewards:
  sarcasm: {model: $build/$profile/model/reward_paper}
  language_model:
    only_validates: true
    weight: 0.033
    model: distilbert/distilgpt2
    revision: 2290a62682d06624634c1f46a6ad5be0f47f38aa
    vocabulary: $build/corpora/vocab.txt
  keywords: {only_validates: true, weight: 1.0, ignore_opinions: true, ignore: [best, better, favorite, more, really]}
baseline: none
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
  cpu: &cpu
    batch_size: 16
    samples: 6
    learning_rate: 0.0001
    train_steps: 150
    valid_steps: 25
    save_checkpoint_steps: 50
  full: {<<: *cpu, samples: 16, learning_rate: 0.0002, train_steps: 400, valid_steps: 50, early_stopping: 3}
  paper:  # 64 inputs a step, eight at a time to bound the memory.
    batch_size: 8
    accum_count: 8
    samples: 100
    learning_rate: 0.0001
    train_steps: 2000
    valid_steps: 100
    save_checkpoint_steps: 100
