# The paper's Llama 3.2 1B, in Ollama's 4 bits where the paper used Unsloth's. We have not run it.
# First: ollama pull llama3.2:1b-instruct-q4_K_M, and set OPENAI_API_KEY for the judge.
generator:
  model: llama3.2:1b-instruct-q4_K_M
  base_url: http://localhost:11434/v1
  key_variable: null
  temperature: 0.7
  max_tokens: 1024
judge: {model: gpt-4o, base_url: "https://api.openai.com/v1"}
runs: 5
