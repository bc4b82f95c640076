"""Pages, figures and spreadsheets in which what users typed stays text."""
