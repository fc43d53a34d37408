batch_size: 16
data:
  train0:
    label: 0
    path_src: corpora/N.train.txt
  train1:
    label: 1
    path_src: corpora/S.train.txt
  valid0:
    label: 0
    path_src: corpora/N.train.txt
  valid1:
    label: 1
    path_src: corpora/S.train.txt
dropout: 0
export_model: model/cross_alignment
filters: 2
hidden_size: 12
keep_checkpoint: 1
learning_rate: 0.06
model_task: cross_alignment
optim: adam
param_init: 0.3
save_model: checkpoints/cross_alignment
src_vocab: vocab.txt
style_size: 2
train_steps: 40
valid_steps: 2
word_vec_size: 8
