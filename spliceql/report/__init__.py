"""Figures and the HTML report. They read relations and compute nothing."""
