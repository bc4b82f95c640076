"""Where replies come from: a server, this process, a plug-in, or a stand-in that counts."""
