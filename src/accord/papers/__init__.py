"""Published experiments, run as studies, with each claim beside what was measured."""
