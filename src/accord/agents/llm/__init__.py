"""The `llm` negotiator: a language model, or a poly-agent, in any seat."""
