"""Qiu et al., Towards Socially Intelligent Agents with Mental State Transition."""
