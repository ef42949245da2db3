from datetime import datetime

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from outburst.errors import InputError
from outburst.reading import read_records
from outburst.reading.dates import parse_times


def times(*written, **options):
    return parse_times(pl.Series(written, dtype=pl.String), **options).tolist()


@pytest.mark.parametrize(
    ("moment", "spellings"),
    [
        (datetime(2003, 4, 1), "2003年4月|2003-04|2003.4|200304|Apr 2003|4/2003|01.04.2003"),
        (
            datetime(2024, 1, 31),
            "20240131|45322|31.01.2024|1/31/2024|1/31/24|31-Jan-24|January 31st, 2024|２０２４／１／３１",
        ),
        (
            datetime(2024, 1, 31),
            "2024年1月31日 星期三|2024/1/31 12:00 AM|2024-01-30 24:00|2024/1/31 上午12:00",
        ),
        (datetime(2024, 1, 31, 20, 5), "2024/1/31 20:05|2024-01-31T20:05:00+08:00|2024-01-31T20:05:00.000Z"),
        (
            datetime(2024, 1, 31, 20, 5),
            "1/31/2024 8:05:00 PM|2024/1/31 下午 8:05|2024年1月31日20时05分|45322.83681",
        ),
        (datetime(2024, 1, 31, 20, 5), "202401312005|20240131200500|1706731500|1706731500000"),
        (None, "|-|soon|2024-02-30|2024-01-31 25:00|8:00|12|inf|99999999999999999999"),
    ],
)
def test_spellings(moment, spellings):
    for spelling in spellings.split("|"):
        assert times(spelling) == [moment], spelling


def test_the_order_of_day_and_month_comes_from_the_whole_column():
    assert times("01/02/2024", None, "13/02/2024")[0] == datetime(2024, 2, 1)
    assert times("01/02/2024", "02/13/2024")[0] == datetime(2024, 1, 2)
    assert times("01/02/2024", day_first=True) == [datetime(2024, 2, 1)]


@pytest.mark.parametrize("written", [["01/02/2024"], ["13/01/2024", "01/13/2024"], ["24/1/31"]])
def test_an_ambiguous_order_is_refused(written):
    with pytest.raises(InputError, match=r'Column "date".*year first'):
        read_records({"date": written}).column("date").times()


def test_a_change_of_offset_keeps_the_interval():
    first, second = times("2024-03-31T01:30+01:00", "2024-03-31T03:30+02:00")
    assert (first.hour, (second - first).seconds) == (1, 3600)


@given(
    st.datetimes(datetime(1950, 1, 1), datetime(2099, 1, 1)),
    st.sampled_from(["%Y-%m-%d %H:%M:%S", "%d.%m.%Y %H:%M:%S", "%Y/%m/%d %I:%M:%S %p", "%d %b %Y, %H:%M:%S"]),
)
def test_what_strftime_writes_is_read_back(moment, pattern):
    assert times(moment.strftime(pattern)) == [moment.replace(microsecond=0)]


@given(st.lists(st.text("0123-/.: T年月pm+", max_size=20), max_size=3))
def test_any_text_is_a_time_or_none(written):
    assert parse_times(pl.Series(written, dtype=pl.String), day_first=True).dtype == np.dtype(
        "datetime64[ms]"
    )
