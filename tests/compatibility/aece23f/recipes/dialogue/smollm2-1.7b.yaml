# The default model, with no server and no key. The judge is small enough for a CPU and too weak to trust, as is the
# generator at judging: name a stronger one if you can.
generator:
  model: HuggingFaceTB/SmolLM2-1.7B-Instruct
  temperature: 0.7
  max_tokens: 1024
judge: {model: HuggingFaceTB/SmolLM2-360M-Instruct, max_tokens: 200}
runs: 5
