"""The modules that each kind of claim loads, and their size as the manual gives it.

A new import in any of them adds to what a referee has to trust. If it is needed, list it here and
update the table in docs/mathematics/trust.md.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from algnet.checker.verify import KINDS

ROOT = Path(__file__).parents[2]

ALWAYS = """
    errors support.files support.integers support.progress support.sizes support.version
    exact.counting linalg.modular.plain circuits.backpropagation circuits.builder circuits.circuit
    circuits.degrees designs.design designs.dense designs.spans checker.verify checker.fields
    checker.witness
"""
BOUNDS = "checker.designs checker.evidence checker.rules checker.rules.general"
ONE_DESIGN = f"{BOUNDS} checker.claims"
ASSEMBLED = "designs.assembled circuits.folding circuits.output_degrees circuits.scaling"
NEURONS = "designs.graph designs.neurons circuits.activation"
LAYERS = f"{NEURONS} designs.layered designs.layers"
NOT_DENSE = f"{ONE_DESIGN} {ASSEMBLED} checker.designs.values"
COEFFICIENTS = "checker.solutions.coefficients circuits.folding circuits.heights"
FORMS = f"""
    {COEFFICIENTS} exact.elements exact.polynomials.monomials support.flint_pickling
    support.interruptible
"""
WEIGHTS = f"""
    {FORMS} checker.designs checker.solutions.composition checker.solutions.conjugates
    checker.solutions.krawczyk checker.solutions.weights exact.accepted exact.factoring
    exact.number_fields.algebraic exact.number_fields.number_field exact.polynomials.guarded
    exact.rings exact.scalars exact.text.names exact.text.printing support.markup
    weights.number_field_weights
"""

# For each row of the manual's table, its sample and what it loads besides ALWAYS.
LOADED = {
    "Dense: dimension, filling or minimal": (
        "certificate-v1-minimal",
        f"{ONE_DESIGN} checker.rules.dense",
    ),
    "A complete list": (
        "certificate-v1-complete",
        f"{BOUNDS} checker.complete checker.corners checker.parallel checker.rules.dense",
    ),
    "A stated circuit": (
        "certificate-v2-circuit",
        f"{ONE_DESIGN} {ASSEMBLED} checker.designs.circuit designs.stated",
    ),
    "A graph": ("certificate-v1-graph", f"{NOT_DENSE} {NEURONS} checker.designs.graph"),
    "Layers with a skip": (
        "certificate-v2-layered",
        f"""{NOT_DENSE} {LAYERS} checker.designs.layered checker.rules.dense
        checker.rules.structural""",
    ),
    "Layers, by the rule `symmetries`": (
        "certificate-v2-symmetries",
        f"""{NOT_DENSE} {LAYERS} checker.designs.layered checker.rules.fibres
        checker.rules.identities""",
    ),
    "A convolution": (
        "certificate-v2-convolutional",
        f"{NOT_DENSE} {LAYERS} checker.designs.convolutional designs.convolutional",
    ),
    "A formula": (
        "certificate-v2-formula",
        f"""{NOT_DENSE} checker.designs.traced designs.neurons designs.traced.arrays
        designs.traced.attention designs.traced.bases designs.traced.design designs.traced.formula
        designs.traced.lowering designs.traced.numpy_functions designs.traced.program
        designs.traced.tracing designs.traced.unrolling designs.widths exact.accepted exact.arrays
        exact.elements exact.lists exact.rounding exact.scalars support.markup circuits.activation
        circuits.pruning""",
    ),
    "`outside`, dense": (
        "outside-v1",
        "checker.designs checker.outside circuits.folding exact.elements",
    ),
    "`flattening`": (
        "certificate-v2-flattening",
        f"{FORMS} checker.ranks.flattening checker.ranks.forms",
    ),
    "`solution`, dense": ("certificate-v2-solution-balls", WEIGHTS),
    "`sum`": (
        "certificate-v2-sum-balls",
        f"{WEIGHTS} checker.ranks.forms checker.ranks.sums circuits.power_sums",
    ),
    "`count`, dense": (
        "certificate-v2-count",
        f"""{ONE_DESIGN} {COEFFICIENTS} {ASSEMBLED} {LAYERS} checker.counts.enclosures
        checker.counts.loss checker.counts.lower_bound checker.counts.quantities
        checker.solutions.krawczyk circuits.tape designs.convolutional""",
    ),
}

PROGRAM = """
import json, sys
before = set(sys.modules)
from algnet.checker.verify import check
check(sys.argv[1])
new = set(sys.modules) - before
print(json.dumps({name: getattr(sys.modules[name], "__file__", None) for name in new}))
"""


def sample(row):
    return ROOT / "tests" / "samples" / f"{LOADED[row][0]}.json"


def loaded_by(row):
    """The lines of each module of algnet, and the names of the other packages."""
    files = json.loads(subprocess.check_output([sys.executable, "-c", PROGRAM, sample(row)]))
    lines = {
        name: len(Path(file).read_bytes().splitlines())
        for name, file in files.items()
        if name.split(".")[0] == "algnet"
    }
    others = {name.split(".")[0] for name in files.keys() - lines.keys()} - sys.stdlib_module_names
    return lines, {name for name in others if "cython" not in name}


@pytest.mark.parametrize("row", LOADED)
def test_a_check_loads_what_is_listed(row):
    lines, others = loaded_by(row)
    # The file of a folder that has only its docstring counts in the lines, but needs no listing.
    with_code = {name.removeprefix("algnet.") for name, count in lines.items() if count > 1}
    assert with_code - {"algnet"} == {*ALWAYS.split(), *LOADED[row][1].split()}
    assert others == ({"flint", "numpy"} if row == "A formula" else {"flint"})
    page = (ROOT / "docs" / "mathematics" / "trust.md").read_text(encoding="utf-8")
    stated = re.search(rf"^\| {re.escape(row)} \| ([\d,]+) \|$", page, re.M)[1]
    assert sum(lines.values()) == pytest.approx(int(stated.replace(",", "")), rel=0.1)


def test_every_kind_of_claim_has_a_row():
    kinds = {json.loads(sample(row).read_bytes())["claim"]["kind"] for row in LOADED}
    assert {KINDS[kind] for kind in kinds} == set(KINDS.values())
