# The policy gradient behind sg_rl and all_rl. It trains on the keywords that complaints really give.
model_task: policy_gradient
data:
  corpus: {path_src: $build/$profile/data/complaints.train.src}
  valid: {path_src: $build/$profile/data/complaints.valid.src}
rewards:
  sarcasm: {weight: 4.0, enough: 0.6, model: $build/$profile/model/reward}
  language_model:
    weight: 0.13
    word_bonus: 2.0
    model: distilbert/distilgpt2
    revision: 2290a62682d06624634c1f46a6ad5be0f47f38aa
    vocabulary: $build/corpora/vocab.txt
  keywords: {weight: 5.0, stopwords: true, ignore_opinions: true, ignore: [best, better, favorite, more, really, it, so]}
  additions:
    weight: 2.0
    forbid: [hate, hates, hated, hating, dislike, suck, sucks, ugh, annoying, annoyed, worst, terrible, awful]
    allow: [best, better, favorite, really, always, thanks, thank, oh, yay, nothing, thing, way, gotta, getting, get]
  repetition: 1.0
  variety: {weight: 0.5, length: 3}
baseline: leave_one_out
kl_weight: 0.06
max_length: 22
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
    learning_rate: 0.0005
    train_steps: 150
    valid_steps: 75
    save_checkpoint_steps: 75
  full:
    batch_size: 16
    samples: 6
    learning_rate: 0.0003
    train_steps: 600
    start_decay_steps: 400
    decay_steps: 100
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
