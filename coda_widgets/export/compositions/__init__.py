"""The exports of a model of a compositional response."""
