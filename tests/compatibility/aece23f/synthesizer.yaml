batch_size: 16
data:
  train:
    path_src: corpora/N.train.txt
    path_tgt: corpora/S.train.txt
  valid:
    path_src: corpora/N.train.txt
    path_tgt: corpora/S.train.txt
dropout: 0
export_model: model/synthesizer
hidden_size: 12
keep_checkpoint: 1
learning_rate: 0.06
model_task: copy_likelihood
optim: adam
param_init: 0.3
save_model: checkpoints/synthesizer
src_vocab: vocab.txt
train_steps: 40
valid_steps: 2
word_vec_size: 8
