"""False rules are planted in the table that the prover and the checker share."""

from pathlib import Path

import pytest
from click.testing import CliRunner

import algnet
from algnet import Architecture, InvalidCertificate, verify
from algnet.certificates import auditing, building
from algnet.checker.rules import RULES
from algnet.cli.main import main
from algnet.designs.dense import Dense
from algnet.experiments.search.corner_audit import audit_corners
from algnet.experiments.workers import Workers

SAMPLES = sorted((Path(__file__).parent.parent / "samples").glob("certificate-*.json"))


@pytest.fixture
def plant(monkeypatch):
    """Lowers a rule's value by 1, for the design with these widths."""

    def lower(rule, widths):
        honest = RULES[rule]

        def false(design, *arguments):
            value = honest(design, *arguments)
            return value - 1 if value and design.widths == widths else value

        monkeypatch.setitem(RULES, rule, false)

    return lower


@pytest.fixture
def unaudited(monkeypatch):
    monkeypatch.setattr(building, "audit_bounds", lambda bounds, seed: None)


FALSE_CLAIMS = [
    (Architecture([2, 2, 2, 1]), "non-filling", "ambient", (2, 2, 2, 1)),
    (Architecture([3, 4, 3], r=3), "dimension", "parameters", (3, 4, 3)),
    (Architecture([2, 3, 1], r=3), "minimal", "parameters", (2, 2, 1)),
    (Architecture([2, 2, 1], activation="z^3 + z"), "dimension", "ambient", (2, 2, 1)),
    (Architecture.convolutional(8, [3, 2]), "dimension", "parameters", (8, 6, 5)),
]


@pytest.mark.parametrize(("architecture", "kind", "rule", "widths"), FALSE_CLAIMS)
def test_building_meets_a_false_rule(plant, architecture, kind, rule, widths):
    plant(rule, widths)
    with pytest.raises(AssertionError, match="exceeds the bound"):
        architecture.certificate(kind, seed=1)


@pytest.mark.parametrize(("architecture", "kind", "rule", "widths"), FALSE_CLAIMS)
def test_only_an_audit_refuses_a_false_rule(plant, unaudited, architecture, kind, rule, widths):
    plant(rule, widths)
    certificate = architecture.certificate(kind, seed=1)
    assert verify(certificate)["kind"] == kind
    with pytest.raises(InvalidCertificate, match=f"fails the audit: the rule '{rule}'"):
        verify(certificate, audit=True)


def test_a_false_rule_at_a_corner_of_a_complete_list(plant):
    """The list leaves out (2, 2, 1), which fills with cubes (Sylvester)."""
    plant("parameters", (2, 2, 1))
    with pytest.raises(AssertionError, match=r"rank of 4 exceeds the bound 3 on \(2, 2, 1\)"):
        building.certify_complete([Dense((2, 3, 1), (3,))], [Dense((2, 2, 1), (3,))], seed=1)


def test_a_long_list_has_every_corner_audited(monkeypatch):
    """The limit on work holds for each bound, and would allow only a few of them together."""
    ranked, rank_past = [], auditing._rank_past
    monkeypatch.setattr(auditing, "_BUILDING_WORK", 10**7)
    monkeypatch.setattr(auditing, "_rank_past", lambda *job: ranked.append(job) or rank_past(*job))
    algnet.minimal_filling(2, 1, 7).certificate()
    assert len(ranked) >= 20


def test_workers_meet_a_false_bound_in_any_batch():
    """Binary forms of degree r in one neuron have dimension 2."""
    bounds = {Dense((2, 1, 1), (r,)): 2 for r in range(2, 252)}
    audit_corners(Workers(jobs=2), bounds, seed=1)
    bounds[Dense((2, 1, 1), (251,))] = 1
    with pytest.raises(AssertionError, match="a rank of 2 exceeds the bound 1"):
        audit_corners(Workers(jobs=2), bounds, seed=1)


def test_a_false_step_inside_a_true_claim(plant, tmp_path):
    """Building ranks only the last bound, which has room for the error."""
    document = algnet.minimal_filling(2, 1, 4).certificate(seed=1).to_json()
    plant("ambient", (7, 2))
    step = {"widths": [7, 2], "r": 1, "rule": "ambient", "layer": None, "bound": 13}
    document["proof"]["derivation"].insert(1, step)
    path = str(tmp_path / "proof.json")
    algnet.Certificate.from_parts(document["claim"], document["proof"]).save(path)
    assert CliRunner().invoke(main, ["verify", path]).exit_code == 0
    result = CliRunner().invoke(main, ["verify", path, "--audit"])
    assert result.exit_code == 1 and "step 2 fails the audit" in result.stderr


def test_a_false_clamping_is_not_used_to_test_itself(monkeypatch):
    honest = Dense.clamped

    def too_narrow(shape, *reach):
        return shape.with_hidden([1]) if shape.widths == (2, 2, 1) else honest(shape, *reach)

    monkeypatch.setattr(Dense, "clamped", too_narrow)
    steps = [
        {"widths": [2, 1, 1], "r": 3, "rule": "parameters", "layer": None, "bound": 2},
        {"widths": [2, 2, 1], "r": 3, "rule": "clamping", "layer": None, "bound": 2},
    ]
    claim = {"kind": "non-filling", "widths": [2, 2, 1], "r": 3, "bias": False}
    proof = {"derivation": steps, "witness": None, "witness_widths": None}
    certificate = algnet.Certificate.from_parts(claim, proof)
    assert verify(certificate) == claim
    with pytest.raises(InvalidCertificate, match="the rule 'clamping'"):
        verify(certificate, audit=True)


def test_a_false_symmetry_does_not_hide_its_columns():
    circuit = Dense((3, 2, 3), (3,)).circuit()
    overstated = circuit._replace(redundant=(*circuit.redundant, 1))
    assert auditing._rank_past(overstated, 9, auditing.Randomness(1)) == 10


def test_a_bound_too_large_to_rank_is_still_certified():
    certificate = Architecture([300, 300, 300, 300], r=3).certificate("non-filling")
    assert verify(certificate)["kind"] == "non-filling"
    with pytest.raises(algnet.LimitError):
        verify(certificate, audit=True)


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_the_samples_pass(path):
    assert verify(path, audit=True) == algnet.Certificate(path.read_text()).claim
