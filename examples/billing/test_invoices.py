from invoices import ISSUED, days_overdue


def test_an_old_invoice_is_overdue():
    assert days_overdue(ISSUED) > 30
