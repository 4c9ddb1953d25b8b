from parcels import SENT, hours_in_transit


def test_a_lost_parcel_is_late():
    assert hours_in_transit(SENT) > 48
