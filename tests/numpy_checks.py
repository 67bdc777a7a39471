"""What every supported NumPy must show. A subclass supplies the fixture `python`, a ForkingPython."""

import re
from pathlib import Path

import pytest

from harness import marked
from tensor_harness import cases, check_case

PROGRAMS = Path(__file__).parent / "python_programs"


class NumpyChecks:
    @pytest.mark.parametrize("case", cases("numpy_*.py"), ids=lambda case: case.stem)
    def test_case(self, python, case):
        check_case(case, lambda fixed: python.run(case, *["fixed"] * fixed))

    def test_describes_each_kind_of_array(self, python):
        source = PROGRAMS / "numpy_kinds.py"
        run = python.run(source)
        expected = {
            "fortran": ("float64", [3, 4], [1, 2], ["[1, 2]"]),
            "flags": ("bool", [7], [5], ["[5]"]),
            "halves": ("float16", [2, 6], [0, 1], ["[:, 1:4:2]"]),
            "complexes": ("complex64", [3], [2], ["[2]"]),
            "scalar": ("int16", [], [], ["[()]"]),
            "subclass": ("uint8", [2, 3], [1, 0], ["[1, :]"]),
            "like": ("int32", [5, 4, 3], [4, 0, 0], ["[4, :, :]"]),
            "large": ("float32", [4096, 1024], [4000, 0], ["[4000:, :]"]),
        }
        for name, wanted in expected.items():
            origin = run.finding_at(marked(source, f"USE {name}")).origin
            tensor = origin["tensor"]
            assert (tensor["framework"], tensor["name"]) == ("NumPy", name)
            assert (tensor["dtype"], tensor["shape"], origin.get("index", []), tensor["unwritten"]) == wanted
        assert len(run.findings) == len(expected), run.stderr
        assert "not recognised" not in run.stderr

    def test_api(self, python):
        source = PROGRAMS / "numpy_api.py"
        run = python.run(source)
        labelled = run.finding_at(marked(source, "USE labelled"))
        assert labelled["kind"] == "ClientCheck"
        assert labelled.origin["tensor"]["name"] == 'my "é" <grid>'
        assert {Path(frame["file"]).name for frame in labelled["use"]["python_stack"][:2]} == {source.name}
        assert labelled.origin["index"] == [2, 1]
        assert labelled.origin_lines >= marked(source, "ORIGIN labelled")
        buffer = run.finding_at(marked(source, "USE buffer")).origin
        assert (buffer["tensor"]["name"], buffer["tensor"]["dtype"], buffer["index"]) == ("samples", "int16", [3])
        assert len(run.findings) == 2, run.stderr

    @pytest.mark.parametrize("start, line_end", [("", "\n"), ("\ufeff", "\r\n")], ids=["plain", "windows"])
    def test_takes_the_name_from_the_assignment(self, python, tmp_path, start, line_end):
        text = (PROGRAMS / "assignments.txt").read_text()
        script = tmp_path / "my script.py"
        script.write_bytes((start + text.replace("\n", line_end)).encode())
        run = python.run(script)
        has_columns = run.stdout.strip() == "True"
        expected = {
            int(length): name if has_columns else without_columns or name
            for length, name, without_columns in re.findall(r"empty\((\d+).*  # (\S+)(?: \| (\S+))?$", text, re.M)
        }
        found = {}
        for finding in run.findings:
            tensor = finding.origin["tensor"]
            found[tensor["shape"][0]] = "~" * ("probably" in finding["message"]) + tensor.get("name", "-")
        assert found == expected
