"""The decoder. It runs on torch alone, and reads a model's files with safetensors and tokenizers."""
