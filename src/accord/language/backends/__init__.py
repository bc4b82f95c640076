"""Where replies come from: a server, a model in this process, or a stand-in that counts."""
