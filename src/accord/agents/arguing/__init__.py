"""The negotiators of Först, Rettinger and Nickles, with a liar and a wary listener."""
