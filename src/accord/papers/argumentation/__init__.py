"""Först, Rettinger and Nickles, Argumentation- vs. Proposal-based Negotiation."""
