# The paper's Gemma 3 1B, in Ollama's 4 bits where the paper used Unsloth's. We have not run it.
# First: ollama pull gemma3:1b-it-q4_K_M, and set OPENAI_API_KEY for the judge.
generator:
  model: gemma3:1b-it-q4_K_M
  base_url: http://localhost:11434/v1
  key_variable: null
  temperature: 0.7
  max_tokens: 1024
judge: {model: gpt-4o, base_url: "https://api.openai.com/v1"}
runs: 5
