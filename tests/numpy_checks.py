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

    def test_separate_bugs_stay_separate_and_a_repeated_one_is_one(self, python):
        run = python.run(PROGRAMS / "numpy_causes.py")
        lengths = [finding.origin["tensor"]["shape"][0] for finding in run.findings]
        assert lengths == [*range(1, 28, 2), *range(2, 15, 2)], run.stderr

    @pytest.fixture(scope="class")
    @classmethod
    def texts(cls, python):
        """The run of numpy_text.py, and its findings by their tensors' names."""
        run = python.run(PROGRAMS / "numpy_text.py")
        return run, {finding.origin["tensor"].get("name"): finding for finding in run.findings}

    def test_lists_every_unwritten_range_that_fits(self, texts):
        lengths = [23, 5, 31, 9, 17, 2, 38, 11, 29, 3, 20, 7]
        ranges = ", ".join(f"[{row}, {length}:]" for row, length in enumerate(lengths))
        assert f"Unwritten then: {ranges}, 285 of 480 elements" in texts[1]["ragged"]["text"]

    def test_says_why_a_zero_is_no_mask(self, texts):
        explained = {name for name, finding in texts[1].items() if "0 * NaN is NaN" in finding["text"]}
        assert explained == {"single", "double", "dotted"}
        assert "scaled" in texts[1] and "selected" not in texts[1]

    def test_a_temporary_does_not_take_the_results_name(self, texts):
        tensors = [event["tensor"] for event in texts[1]["narrow"]["history"] if "tensor" in event]
        assert {(tensor.get("name"), *tensor["shape"]) for tensor in tensors} == {(None, 2, 3), ("product", 2, 5)}

    def test_nor_does_a_librarys_local_variable(self, texts):
        tensors = [event["tensor"] for event in texts[1]["samples"]["history"] if "tensor" in event]
        assert any("name" not in tensor for tensor in tensors)
        assert {tuple(tensor["shape"]) for tensor in tensors if tensor.get("name") == "spread"} == {(3,)}
        assert texts[1]["bordered"].origin["tensor"]["shape"] == [5]

    def test_saving_leads_with_the_tensor_and_the_users_line(self, texts):
        [(file, line)] = marked(PROGRAMS / "numpy_text.py", "USE saved")
        lead, headline = texts[1]["saved"]["text"].splitlines()[:2]
        assert lead == f'Unwritten elements of tensor "saved" (NumPy, float64, shape [2000]) are saved at {file}:{line}'
        assert headline == texts[1]["saved"]["headline"]

    def test_assert_defined_lists_each_entry_of_a_state_dict(self, texts):
        assert texts[0].stdout.splitlines() == [
            "checkpoint: undefined elements in 2 of 3 entries:",
            "  layers.0.bias: 3 of 3 elements are undefined, the first at [0]",
            "  scale: 2 of 4 elements are undefined, the first at [1, 0]",
        ]
