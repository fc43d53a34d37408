# The default system. `make rewriter` trains it, on the files in ../data.
base: google/flan-t5-small
batch_size: 24
warmup_steps: 20

# `sources` maps each set of pairs to the share of it that is also shown in reverse. The learning rate moves in a
# straight line between the two `rates`. From the file that `reviews` names, the model also learns to grade drafts
# and, if `ranked`, to find the better ones likelier.
passes:
  # Free jokes teach the devices, but a small model imitates their punchlines with nonsense.
  - sources: {errands: 0.1, home: 0.1, mishaps: 0.1, opinions: 0.1, people: 0.1, shops: 0.1, travel: 0.1, work: 0.1}
    rates: [1.0e-3, 8.0e-4]
  # So it goes on with pairs that only recast the sentence, with no new facts.
  - sources: &plain {company: 0.2, leisure: 0.2, posts: 0.2, services: 0.2, things: 0.2, sign: 1.0}
    rates: [8.0e-4, 4.0e-4]
  - sources: *plain
    rates: [4.0e-4, 1.0e-5]
  # What it then still does worst: verdicts, complaints of two clauses, and reading colloquial sarcasm.
  - sources: {judgements: 0.1, stories: 0.1, readings: 1.0}
    rates: [4.0e-4, 4.0e-4]
  - sources: {judgements: 0.1, stories: 0.1, readings: 1.0, good drafts: 0.0}
    rates: [4.0e-4, 1.0e-5]
    reviews: reviews
  # Complaints that the model drafted for after pass 5, rewritten with its mistakes in view.
  - sources: {corrections: 0.12, readings: 1.0, sign: 1.0}
    rates: [1.0e-4, 5.0e-4]
  - sources: {corrections: 0.12, readings: 1.0}
    rates: [5.0e-4, 1.0e-5]
    reviews: later_reviews
    ranked: true
