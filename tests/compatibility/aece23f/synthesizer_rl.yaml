batch_size: 16
data:
  train:
    path_src: corpora/N.train.txt
    path_tgt: corpora/S.train.txt
  valid:
    path_src: corpora/N.train.txt
    path_tgt: corpora/S.train.txt
dropout: 0
export_model: model/synthesizer_rl
hidden_size: 12
keep_checkpoint: 1
learning_rate: 0.001
model_task: policy_gradient
optim: adam
param_init: 0.3
reset_optim: all
rewards:
  keywords: 1
  onmt_sarcasm.rewards.learned:sarcasm:
    model: model/neutralizer
save_model: checkpoints/synthesizer_rl
src_vocab: vocab.txt
train_from: model/synthesizer
train_steps: 40
valid_steps: 2
word_vec_size: 8
