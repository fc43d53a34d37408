# Monoses, from P and N to S. `make monoses` trains it.
model_task: monoses
seed: 1

profiles:
  smoke:
    sentences: 400 # The most to read of each side.
    vocab_size: 200 # The most words to embed on each side, and as many pairs and triples.
    word_vec_size: 16
    epochs: 2
    lm_order: 3
    beam_size: 4 # Extensions tried at each position of the source.
    tuning_sentences: 10 # Of each side's validation split.
    tuning_rounds: 1
    back_translated_sentences: 200 # Of each side, in each round.
    back_translation_rounds: 1
  cpu: &cpu
    sentences: 100000
    vocab_size: 8000
    word_vec_size: 100
    epochs: 5
    lm_order: 3
    beam_size: 20
    tuning_sentences: 300
    tuning_rounds: 2
    back_translated_sentences: 10000
    back_translation_rounds: 3
  full: {<<: *cpu, sentences: 200000}
  paper:
    sentences: 2000000
    vocab_size: 200000
    word_vec_size: 300
    epochs: 5
    lm_order: 5
    beam_size: 200
    tuning_sentences: 10000
    tuning_rounds: 10
    back_translated_sentences: 2000000
    back_translation_rounds: 3
