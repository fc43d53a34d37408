# The paper's GPT-4o, which judges itself there too. We have not run it.
# First set OPENAI_API_KEY. It makes up to 66,000 paid calls.
generator:
  model: gpt-4o
  base_url: https://api.openai.com/v1
  temperature: 0.7
  max_tokens: 1024
judge: {model: gpt-4o, base_url: "https://api.openai.com/v1"}
runs: 5
