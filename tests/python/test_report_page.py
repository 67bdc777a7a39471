"""The HTML page, in Chromium."""

import sys

import numpy
import pytest
from made_up import A, B, finding, frame, process, report, write
from selenium import webdriver

from harness import ROOT, compile_program, require_program, run_tool

# Maps each row of a layout to the colours of its cells, each as the initial of the legend's entry of that colour.
ROWS = """
const colour = (cell) => getComputedStyle(cell).backgroundColor;
const key = new Map([...document.querySelectorAll(".legend i")].map((i) => [colour(i), i.classList[1][0]]));
const cells = (row) => [...row.querySelectorAll("i")].map((i) => key.get(colour(i))).join("");
const rows = [...document.querySelectorAll(".struct tbody tr")];
return rows.map((row) => [row.cells[0].innerText, row.cells[1].innerText, cells(row)]);
"""
# What is on top at the middle of each cell of each plane.
CELLS = """
const [height, width] = arguments;
return [...document.querySelectorAll(".tensor svg")].map((svg) => {
    svg.scrollIntoView();
    const box = svg.querySelector("rect").getBoundingClientRect();
    const middles = (start, size, length) => Array.from({length}, (_, n) => start + (n + 0.5) * size / length);
    return middles(box.y, box.height, height).map((y) =>
        middles(box.x, box.width, width).map((x) => document.elementFromPoint(x, y).getAttribute("class")));
});
"""


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = require_program("chromium")
    # Its sandbox refuses root, and it has no business on the network.
    for argument in "--headless", "--no-sandbox", "--disable-dev-shm-usage", "--host-resolver-rules=MAP * ~NOTFOUND":
        options.add_argument(argument)
    options.add_argument("--window-size=1200,900")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(require_program("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def show(browser, tmp_path):
    def show(records, *options, status=1):
        report(write(tmp_path / "r.jsonl", records), "--html", tmp_path / "page.html", *options, status=status)
        browser.get((tmp_path / "page.html").as_uri())
        assert browser.get_log("browser") == []
        assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
        return browser.find_element("tag name", "body")

    return show


def test_a_real_runs_struct(browser, show):
    page = show(run_tool(compile_program(ROOT / "examples/stats.cpp")).records, f"--source-root={ROOT}")
    rows = {name.removeprefix("stats_."): cells for _, name, cells in browser.execute_script(ROWS)}
    assert rows["aggregate_sampling_time_ms"] == "b" * 8
    assert rows["first_token_ms"] == rows["num_generated_tokens"] == "w" * 8
    assert "stats_.aggregate_sampling_time_ms += 1 + token % 3;" in page.text


@pytest.mark.slow
def test_a_real_runs_tensor(browser, show):
    show(run_tool(sys.executable, ROOT / "examples/bias.py").records)
    assert browser.execute_script(CELLS, 4, 8) == [[["written"] * 8] * 3 + [["blamed"] + ["unwritten"] * 7]]


def test_padding_bit_fields_and_partly_written_members(browser, show):
    members = [
        {"name": "tag", "offset": 0, "size": 1, "unwritten": False},
        {"name": "count", "offset": 4, "size": 4, "unwritten": True, "blamed": True},
        {"name": "text", "offset": 8, "size": 6, "unwritten": True},
        {"name": "mode", "offset": 14, "size": 1, "bit_offset": 2, "bit_size": 3, "unwritten": True},
    ]
    runs = [{"offset": 1, "size": 7, "stride": 16, "count": 4}, {"offset": 42, "size": 6, "stride": 0, "count": 1}]
    layout = {"type": "S", "offset": 32, "size": 16, "members": members}
    show(process(finding(origin={"size": 64, "offset": 36, "unwritten": runs, "layout": layout})))
    assert browser.execute_script(ROWS) == [
        ["0", "tag", "w"],
        ["1", "padding", "ppp"],
        ["4", "count", "bbbb"],
        ["8", "text", "wwuuuu"],
        ["14.2", "mode", "uuu"],
        ["15", "padding", "p"],
    ]


def test_a_block_of_unknown_type(browser, show):
    show(
        process(
            finding(origin={"size": 8, "offset": 5, "unwritten": [{"offset": 1, "size": 2, "stride": 4, "count": 2}]})
        )
    )
    cells = browser.execute_script("return [...document.querySelectorAll('.strip i')].map((i) => i.classList[1][0])")
    assert "".join(cells) == "wuuwwbuw"


@pytest.mark.parametrize(
    ("shape", "slices", "index"),
    [
        ([4, 8], ["[3, :]", "[0:2, 5]"], [3, 0]),
        ([9], ["[1:9:3]"], [4]),
        ([], ["[]"], []),
        ([2, 2, 3, 5], ["[1, :, 0:3:2, 1:4]", "[0, 1, 1, :]"], [1, 0, 2, 3]),
    ],
)
def test_the_tensor_map_agrees_with_numpy(browser, show, shape, slices, index):
    show(process(finding(origin={"index": index, "tensor": {"shape": shape, "unwritten": slices}})))
    expected = numpy.full(shape, "written", dtype=object)
    for text in slices:
        expected[eval(f"numpy.s_{text}") if shape else ()] = "unwritten"
    expected[tuple(index)] = "blamed"
    plane = [1, 1, *shape][-2:]
    assert browser.execute_script(CELLS, *plane) == expected.reshape(-1, *plane).tolist()


def test_one_element_of_a_huge_tensor_can_be_seen(browser, show):
    tensor = {"shape": [900, 50_000, 70_000], "unwritten": ["[:, 0:50000:2, 9]"], "unwritten_truncated": True}
    page = show(process(finding(origin={"index": [800, 49_998, 9], "tensor": tensor})))
    assert min(browser.find_element("css selector", "rect.blamed").size.values()) >= 3
    assert "[800, :, :]" in page.text and "8 of 900 planes" in page.text and "not recorded" in page.text
    assert not browser.find_elements("css selector", "rect.written")


def test_filter_links_and_problems(browser, show, tmp_path):
    records = process(finding(A), finding(B, test="test_decoder"))
    page = show(records, "gone", "--baseline", tmp_path / "b.json", f"--accept={B}", status=2)
    assert "Incomplete: 1 new, 1 known" in page.text and "missing: gone" in page.text
    assert "test_decoder" not in page.text
    browser.get(f"{browser.current_url}#{B}")
    browser.find_element("id", "filter").send_keys("DECODER stats")
    assert "test_decoder" in page.text and "Stats::a1" not in page.text and "Showing 1 of 2" in page.text


def test_text_stays_text_and_only_the_projects_source_is_shown(browser, show, tmp_path):
    text = '"><img src=x></script><script>document.title=1</script>'
    (tmp_path / "project").mkdir()
    (tmp_path / "project/a.c").write_text(f"source {text}")
    (tmp_path / "private.c").write_text("kept out")
    (tmp_path / "project/link.c").symlink_to("../private.c")
    events = [
        {"event": "copy", "stack": [frame(text, file, 1, f"{tmp_path}/project")]}
        for file in ("a.c", "../private.c", "link.c")
    ]
    origin = {"layout": {"type": text, "members": [{"name": text, "type": text}]}}
    notes = [{"text": text, "at": f"/history/{at}"} for at in range(4)]
    record = finding(text, origin, notes=notes, message=text, text=text, test=text, suppression=text, history=events)
    page = show(process(record, command=[text]), f"--source-root={tmp_path}/project")
    assert f"source {text}" in page.text and "kept out" not in browser.page_source
    assert len(browser.find_elements("css selector", "img, script")) == 1
