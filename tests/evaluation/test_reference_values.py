"""The metrics against values computed by the original implementations."""

import json
from pathlib import Path
from statistics import fmean

import pytest

from anypage.core.canvas import Canvas
from anypage.core.layout import Box
from anypage.evaluation.blocks import InkedText
from anypage.evaluation.color_difference import delta_e
from anypage.evaluation.geometry import Footprint, alignment, overlap, sizeable
from anypage.evaluation.matching import match_blocks

SAMPLES = Path(__file__).parents[1] / "samples/metrics"
DESIGN2CODE = json.loads((SAMPLES / "design2code_cases.json").read_text("utf-8"))
LAYOUTS = json.loads((SAMPLES / "layout_cases.json").read_text("utf-8"))
TOLERANCE = DESIGN2CODE["conventions"]["tolerance"]


def blocks(rows):
    return [InkedText(row["text"], Box(*row["bbox"]), tuple(row["color"])) for row in rows]


def flat(case):
    elements = [Footprint(row["kind"], tuple(row["box"])) for row in case["elements"]]
    return elements, Canvas(*case["canvas"])


@pytest.mark.parametrize("case", DESIGN2CODE["cases"], ids=lambda case: case["name"])
def test_block_scores_match_design2code(case):
    match = match_blocks(blocks(case["prediction"]), blocks(case["reference"]))
    for name, expected in case["expected"].items():
        assert getattr(match, name) == pytest.approx(expected, abs=TOLERANCE[name]), name
    if steps := case.get("intermediate"):
        assert [list(pair) for pair in match.pairs] == steps["matches"]
        for ours, theirs in (
            (match.predicted, steps["merged_prediction"]),
            (match.reference, steps["merged_reference"]),
        ):
            assert [(b.text, b.color) for b in ours] == [(b.text, b.color) for b in blocks(theirs)]


@pytest.mark.parametrize("pair", DESIGN2CODE["color_pairs"])
def test_colour_difference_matches_colormath(pair):
    assert delta_e(pair["a"], pair["b"]) == pytest.approx(pair["delta_e"], abs=TOLERANCE["delta_e"])


@pytest.mark.parametrize("case", LAYOUTS["cases"], ids=lambda case: case["name"])
def test_overlap_and_alignment_match_ladeco(case):
    elements, canvas = flat(case)
    expected = case["expected"]
    assert [bool(sizeable([element], canvas)) for element in elements] == expected["kept"]
    assert overlap(elements, canvas) == pytest.approx(expected["ove"], abs=1e-9)
    assert alignment(elements, canvas) == pytest.approx(expected["ali"], abs=1e-9)


def test_dataset_figures_are_plain_means():
    layouts = [flat(case) for case in LAYOUTS["cases"]]
    means = {
        "ove": fmean(overlap(*layout) for layout in layouts),
        "ali": fmean(alignment(*layout) for layout in layouts),
    }
    assert means == pytest.approx(LAYOUTS["all_cases_as_one_dataset"], abs=1e-9)
