"""What a fit means: effects in the response's own scale, sentences, scenarios, comparisons."""
