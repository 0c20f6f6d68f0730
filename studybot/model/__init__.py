"""The decoder. Imports nothing heavier than torch, safetensors and tokenizers."""
