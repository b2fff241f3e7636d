"""Terms, the columns that they give, and how their coefficients are read back."""
