from concurrent.futures import ThreadPoolExecutor

import matplotlib
from lxml import etree

from daywise.insights.reports.charts import Chart, shorten


def bars(text):
    return Chart("bars", "Bars", lambda figure: figure.subplots().barh([shorten(text, 80)], [3]), height=1)


def test_text_stays_text():
    text = r"$5 or $\nonsense{ <script>alert(1)</script> & 音楽"
    image = etree.fromstring(bars(text + "\x00").svg())
    assert text in [node.text for node in image.iter("{*}text")]
    assert not list(image.iter("{*}script"))


def test_threads_draw_the_same_image_and_leave_the_settings_alone():
    before = matplotlib.rcParams["text.parse_math"]
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(Chart.svg, [bars("Jazz")] * 4))) == 1
    assert matplotlib.rcParams["text.parse_math"] == before
