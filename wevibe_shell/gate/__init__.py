"""The one way in: a person decides what reaches a model."""
