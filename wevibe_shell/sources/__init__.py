"""The places that hold memories."""
