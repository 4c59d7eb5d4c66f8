"""The checker in Macaulay2 gives the verdicts of the one in Python."""

import copy
import json
import random
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from click.testing import CliRunner

import algnet
from algnet import Architecture, InvalidCertificate, LimitError, verify
from algnet.checker import rules
from algnet.cli.main import main
from algnet.designs.dense import Dense

SAMPLES = sorted((Path(__file__).parent.parent / "samples").glob("certificate-*.json"))
DENSE_RULES = (*Dense.rules, "clamping", *Dense.layer_rules)
ODD_VALUES = [None, True, False, 0, -1, 1.0, 10**30, "2", [], {}, [[]], [2], 2**62]
WORDS = [*DENSE_RULES, "filling", "non-filling", "minimal", "dimension", "complete"]


def second_checker():
    return CliRunner().invoke(main, ["verify", "--second-checker"]).stdout.strip()


def first_verdict(path):
    try:
        verify(path)
    except InvalidCertificate:
        return "invalid"
    except LimitError:
        return "not checked"
    return "verified"


@pytest.fixture
def run(macaulay2):
    """The exit code, and for each file the verdict and the sentence, from one process."""

    def answer(paths):
        command = [macaulay2, "--script", second_checker(), *paths]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        lines = done.stdout.splitlines()
        assert len(lines) == len(paths) and "raised an error" not in done.stdout, done
        return done.returncode, [tuple(line.split(": ", 2)[1:]) for line in lines]

    return answer


@pytest.fixture
def compare(run, tmp_path, monkeypatch):
    """Asserts that both checkers accept the same files, and returns Python's verdicts."""
    monkeypatch.chdir(tmp_path)

    def verdicts(documents):
        paths = []
        for number, document in enumerate(documents):
            data = document if isinstance(document, bytes) else json.dumps(document).encode()
            paths.append(Path(f"{number}.json"))
            paths[-1].write_bytes(data)
        first = [first_verdict(path) for path in paths]
        for path, ours, (theirs, cause) in zip(paths, first, run(paths)[1], strict=True):
            assert (ours == "verified") == (theirs == "verified"), (cause, path.read_bytes())
        return first

    return verdicts


def test_samples_are_verified_or_said_to_be_of_another_kind(run):
    code, answers = run(SAMPLES)
    for path, (verdict, _) in zip(SAMPLES, answers, strict=True):
        claim = verify(path)
        is_dense = claim["kind"] == "complete" or ("widths" in claim and claim["kind"] in WORDS)
        assert verdict == ("verified" if is_dense else "not checked"), path
    assert ("verified", "the architecture (3,5,4), r = 2, with biases has dimension 38") in answers
    assert code == 2


def test_the_complete_list_of_depth_8(run, tmp_path):
    algnet.minimal_filling(2, 1, 8, r=2).certificate(seed=1).save(path := tmp_path / "8.json")
    code, [(_, sentence)] = run([path])
    assert code == 0 and sentence.startswith(f"the {len(verify(path)['architectures'])} listed")


def random_shape(draw):
    """Mostly small, and often near the conditions of the rules for one hidden layer."""
    if draw.random() < 0.1:
        inputs, neurons, degree = draw.choice([(5, 7, 3), (3, 5, 4), (4, 9, 4), (5, 14, 4)])
        return Dense((inputs, neurons, 1), (degree,), draw.random() < 0.2)
    hidden = draw.choice([0, 1, 1, 1, 2, 3, 4, 6])
    widths = [draw.randint(1, draw.choice([3, 8, 8, 40])) for _ in range(hidden)]
    degrees = tuple(draw.choice([1, 2, 2, 2, 3, 5]) for _ in range(hidden))
    ends = draw.randint(1, 6), draw.choice([1, 1, 2, 3, 3, 7])
    return Dense((ends[0], *widths, ends[1]), degrees, draw.random() < 0.35)


def with_one_step(shape, rule, layer, slack):
    """A true claim, after a derivation that ends in this step with the rule's value + slack."""

    def step(design, rule, layer, bound):
        described = {"widths": list(design.widths), "r": list(design.degrees)}
        return described | {"rule": rule, "layer": layer, "bound": bound}

    found = rules.apply(shape, rule, layer, Dense.num_parameters)
    premises = found.premises if found else ()
    steps = [step(each, "parameters", None, each.num_parameters()) for each in premises]
    steps.append(step(shape, rule, layer, found.bound + slack if found else 2**200))
    witness = {"prime": 5, "weights": [1, 1], "points": [[1], [2]], "covectors": [[1], [1]]}
    return {
        "format": "algnet-certificate",
        "version": 1,
        "claim": {"kind": "filling", "widths": [1, 1], "r": 1, "bias": shape.bias},
        "proof": {"derivation": steps, "witness": witness, "witness_widths": [1, 1]},
    }


def test_every_rule_has_the_same_conditions_and_the_same_value(compare):
    draw, cases = random.Random(1), []
    for rule in DENSE_RULES:
        quota = {True: 40, False: 20}
        for _ in range(2000):
            shape = random_shape(draw)
            layer = draw.randrange(len(shape.widths)) if rule in Dense.layer_rules else None
            holds = rules.apply(shape, rule, layer, Dense.num_parameters) is not None
            if quota[holds]:
                quota[holds] -= 1
                cases += [(shape, rule, layer, slack) for slack in ([0, -1] if holds else [0])]
    verdicts = compare(with_one_step(*case) for case in cases)
    accepted = [
        case for case, verdict in zip(cases, verdicts, strict=True) if verdict == "verified"
    ]
    assert all(slack == 0 for *_, slack in accepted)
    uses = Counter(rule for _, rule, *_ in accepted)
    assert min(uses[rule] for rule in DENSE_RULES) >= 30


def edited(document, draw):
    """A copy with one value changed, dropped, repeated or swapped with another."""
    holder = result = copy.deepcopy(document)
    key = draw.choice(["claim", "claim", "proof", "proof", "proof", "version"])
    while isinstance(holder[key], dict | list) and holder[key] and draw.random() < 0.9:
        holder = holder[key]
        key = draw.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    old, roll = holder[key], draw.random()
    if roll < 0.1:
        del holder[key]
    elif roll < 0.25:
        holder[key] = draw.choice(ODD_VALUES)
    elif isinstance(old, list) and old:
        moved = draw.randrange(len(old))
        old.insert(draw.randrange(len(old)), old.pop(moved) if roll < 0.6 else old[moved])
    elif type(old) is int:
        holder[key] += draw.choice([-1, 1, 1, 2])
    else:
        holder[key] = draw.choice(WORDS) if isinstance(old, str) else not old
    return result


@pytest.fixture(scope="module")
def originals():
    claims = [
        ([2, 3, 3, 2, 1], 2, False, "minimal"),
        ([1, 2, 1], 3, True, "minimal"),
        ([2, 4, 2], 3, False, "filling"),
        ([3, 3, 3, 1], 2, False, "non-filling"),
        ([4, 5, 3], 2, False, "non-filling"),
        ([3, 2, 3], 2, False, "dimension"),
        ([2, 3, 2, 1], [1, 3], True, "dimension"),
    ]
    made = [Architecture(*shape).certificate(kind, seed=1) for *shape, kind in claims]
    for family in ((2, 2, 3, 3, False), (2, 1, 4, 2, False), (1, 2, 3, 2, True)):
        *sizes, r, bias = family
        made.append(algnet.minimal_filling(*sizes, r=r, bias=bias).certificate(seed=1))
    return [certificate.to_json() for certificate in made]


def test_edited_certificates(compare, originals):
    draw = random.Random(1)
    verdicts = compare(edited(document, draw) for document in originals for _ in range(300))
    assert min(verdicts.count("verified"), verdicts.count("invalid")) > len(verdicts) / 10


def test_ranks_modulo_small_primes(compare, originals):
    """There a witness often falls short, so any difference in the gradients would show."""
    draw, documents = random.Random(1), []
    for index in (1, 2, 5, 6) * 40:
        documents.append(document := copy.deepcopy(originals[index]))
        witness = document["proof"]["witness"]
        witness["prime"] = prime = draw.choice([2, 3, 5, 7, 11, 2**61 - 1])
        for row in (witness["weights"], *witness["points"], *witness["covectors"]):
            row[:] = [draw.randrange(prime) for _ in row]
    verdicts = compare(documents)
    assert min(verdicts.count("verified"), verdicts.count("invalid")) > len(verdicts) / 5


def test_damaged_text(compare, originals):
    text, draw = json.dumps(originals[3]).encode(), random.Random(1)
    junk = [
        b"",
        b" ",
        b"\r\n",
        b"-",
        b"0",
        b"9" * 500,
        b"[" * 999,
        b"1e9",
        b".0",
        b'"',
        b",",
        b"\xff",
    ]
    starts = [draw.randrange(len(text)) for _ in range(300)]
    damaged = [text[:i] + draw.choice(junk) + text[i + draw.choice([0, 1, 999]) :] for i in starts]
    repeated = text.replace(b'"bias": false', b'"bias": true, "bias": false')
    pretty = json.dumps(originals[3], indent="\t").replace("\n", "\r\n").encode("utf-8-sig")
    assert compare([pretty, repeated, b"", *damaged])[:3] == ["verified", "invalid", "invalid"]


def test_a_false_rule_in_python_does_not_deceive_it(run, tmp_path, monkeypatch):
    monkeypatch.setitem(rules.RULES, "parameters", lambda design, bound: 2)
    document = with_one_step(Dense((2, 2, 1), (2,)), "parameters", None, 0)
    document["claim"] |= {"kind": "non-filling", "widths": [2, 2, 1], "r": 2}
    document["proof"] |= {"witness": None, "witness_widths": None}
    (path := tmp_path / "false.json").write_text(json.dumps(document))
    assert first_verdict(path) == "verified"
    assert run([path]) == (1, [("invalid", "parameters gives a larger bound: (2,2,1), r = 2")])
