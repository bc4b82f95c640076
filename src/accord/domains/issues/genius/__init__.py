"""The XML format of Genius, the platform of the ANAC competitions."""
