"""The reviewer that needs nothing: tests that were weakened, and credentials that were added."""
