"""From a negotiation study's rows to statistics, figures and a page."""
