"""Weighted model integration: problems, their structure, two exact solvers, ReCoIn and sampling."""
