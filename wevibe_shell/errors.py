class WvError(Exception):
    """An expected fault. Its message is one line that names the cause and the cure."""
