# The default system. `make rewriter` trains it, on the files in ../data and on public corpora.
base: google/flan-t5-small
dropout: 0.1
seed: 1

# A round's learning rate rises to its peak over the first 3% of its steps, and then falls in a straight line to 0.
# Each pass draws its share of each kind of example afresh. `training/rewriter/prepare.py` makes the kinds.
rounds:
  - batch_size: 160
    learning_rate: 1.2e-3
    stages:
      # Free jokes teach the devices, but a small model imitates their punchlines with nonsense, so only here.
      - passes: 2
        shares:
          <<: &classes
            subjects: 0.7
            harmless: 0.1
            complaints: 0.1
            no complaints: 0.5
            sarcastic readings: 0.3
            sarcastic targets: 0.04
            sincere: 0.6
            plain: 0.06
            sarcastic tweets: 0.1
            plain tweets: 0.1
            sarcastic sign: 0.3
            plain sign: 0.07
            praise: 0.05
          jokes: 0.7
          messages: 1
          sentences: 1
          readings: 1
          sign: 1
          reversed messages: 0.3
          reversed sentences: 0.1
          sentence reviews: 0.4
      - passes: 4
        shares:
          <<: *classes
          messages: 1.3
          sentences: 0.5
          readings: 1
          sign: 0.5
          reversed messages: 0.2
          reversed sentences: 0.05
          sentence reviews: 0.2
          sentence drafts: 0.3
          message reviews: 0.8
          message drafts: 0.7
  # The `later` kinds grade and correct the first round's model. The rest keep it from forgetting.
  - batch_size: 48
    learning_rate: 3.5e-4
    stages:
      - passes: 1
        shares:
          later subjects: 2
          later harmless: 0.3
          later corrections: 1.6
          later drafts: 1
          later reviews: 0.6
          later readings: 1.5
          later sarcastic: 0.8
          later sincere: 0.8
          subjects: 0.4
          harmless: 0.06
          complaints: 0.01
          no complaints: 0.08
          sarcastic readings: 0.04
          sincere: 0.08
          sarcastic sign: 0.1
          plain sign: 0.025
          messages: 0.08
          readings: 0.08
          message reviews: 0.025
