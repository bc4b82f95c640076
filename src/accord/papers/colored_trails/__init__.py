"""De Weerd, Verbrugge and Verheij, Negotiating with other minds."""
