"""Regression of one composition on others: the scalar and the matrix model."""
