# The large rewriter. `make rewriter-large` trains it.
writer:
  base: HuggingFaceTB/SmolLM2-1.7B-Instruct
  revision: 31b70e2e869a7173562077fd711b654946d38674
  rank: 8
  alpha: 32
  frozen_layers: 8 # The lowest layers get no adapter, and so no backward pass.
  tokens_a_step: 400
  preference_weight: 0.3 # Of the loss that sets a correction above the draft that it corrects.
  seed: 1
  # A round is one pass over a share of the messages in some files of recipes/data/large, from the last round's adapter.
  rounds:
    - {learning_rate: 4.0e-4, shares: {written/*: 1}}
    - {learning_rate: 2.0e-4, shares: {graded/round1: 1}, most_targets: 5}
    - {learning_rate: 1.5e-4, shares: {graded/round2: 1}, most_targets: 5}
  # The talker goes on from the writer's adapter. It also learns a verdict on each draft, and on each turn's sarcasm.
  verdict_weight: 0.5
  talker_rounds:
    - {learning_rate: 3.0e-4, shares: {talk/written/*: 1, talk/round0: 1}, most_targets: 2}
    - {learning_rate: 2.5e-4, shares: {talk/round1: 1, talk/idioms: 1}, most_targets: 3}
critic:
  base: cross-encoder/nli-MiniLM2-L6-H768
  revision: b95119ce93d3e065de6214e38cd4a97b0f2f2c6d
  rank: 16
  batch_size: 16
  seed: 1
  # As above, from the files of recipes/data.
  rounds:
    - {learning_rate: 7.0e-4, shares: {large/imitated/*: 1, large/graded/round1: 1, later/grades: 0.3}}
    # Imitations and corrections make a punchline look far safer than the writer's are, so it ends without them.
    - {learning_rate: 3.0e-4, passes: 2, corrections: false, shares: {large/graded/*: 1, later/grades: 0.05}}
