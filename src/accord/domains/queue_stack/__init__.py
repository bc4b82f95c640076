"""The Queue-Stack game of Först, Rettinger and Nickles."""
