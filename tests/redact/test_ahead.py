from wevibe_shell.redact import add_secrets, forget_added_secrets, redact, redact_ahead

TEXT = "connect('Zq81-vLx0-9dKe')\npassword = 'Hx7-pq2Lm9'\n"


def test_text_that_was_redacted_ahead_also_loses_a_secret_that_was_learnt_since():
    expected = redact(TEXT)
    redact_ahead(TEXT)
    assert redact(TEXT) == expected and "Hx7" not in expected and "Zq81" in expected
    add_secrets(["Zq81-vLx0-9dKe"])
    try:
        assert "Zq81" not in redact(TEXT)
    finally:
        forget_added_secrets()
