"""A map of rings in the two languages, with names that cannot mean anything else there.

Both reserve many words, and allow an apostrophe in a name, which algnet does not. So a word gets
an apostrophe, and then differs from every reserved word and from every other variable.
"""

import re
import textwrap
from collections.abc import Iterable, Mapping

from algnet.algebra.scripts.maps import RingMap
from algnet.exact.polynomials.polynomial import Polynomial
from algnet.exact.text.names import GREEK
from algnet.support.files import FilePath
from algnet.support.markup import Verbatim
from algnet.support.output_files import write_text

_MACAULAY2 = """\
-- {title}
-- The ideal of the image is: ker ringMap
{renamed}sourceRing = {field}[{source}{grading}];
targetRing = {field}[{target}];
images = {{
  {images}}};
ringMap = map(targetRing, sourceRing, images);
"""
_SINGULAR = """\
// {title}
// The ideal of the image is: setring sourceRing; kernel(targetRing, ringMap);
{renamed}ring sourceRing = {field}, ({source}), {grading};
ring targetRing = {field}, ({target}), dp;
ideal images =
  {images};
map ringMap = sourceRing, images;
"""
_GROUP = 16
_LETTER = re.compile(rf"(?:[A-Za-z]|{'|'.join(GREEK.values())})\d*")
_INDICES = re.compile(r"(?:0|[1-9]\d{0,8})(?:_(?:0|[1-9]\d{0,8}))*")
# Macaulay2's own letters; o1, o2, ... hold the results at its prompt.
_TAKEN = re.compile(r"pi|chi|zeta|Gamma|o\d+")


class Script(Verbatim):
    """The text of a script, which shows as it prints.

    >>> from algnet import Subalgebra
    >>> "ring targetRing = 0, (ring', x_1), dp;" in Subalgebra(["x_1"], "ring, x_1").to_singular()
    True
    """

    def save(self, path: FilePath) -> None:
        """Write the script to a file.

        >>> from algnet import Architecture
        >>> Architecture([2, 2, 3]).to_macaulay2().save("network.m2")
        """
        write_text(path, self)


def macaulay2(ring_map: RingMap) -> Script:
    names = {*ring_map.source, *ring_map.target}

    def spelled(name: str) -> str:
        stem, gap, indices = name.partition("_")
        if not _LETTER.fullmatch(stem) or _TAKEN.fullmatch(stem):
            return name.replace("_", "'") + "'"
        # An underscore is an operator there, which makes x_1 only while x is no variable.
        if gap and (stem in names or not _INDICES.fullmatch(indices)):
            return name.replace("_", "'") + "'"
        return f"{stem}_({indices.replace('_', ',')})" if "_" in indices else name

    degrees = _listed(ring_map.degrees)
    grading = "" if set(ring_map.degrees) == {1} else f", Degrees => {{{degrees}}}"
    field = f"ZZ/{ring_map.modulus}" if ring_map.modulus else "QQ"
    return _script(_MACAULAY2, ring_map, {name: spelled(name) for name in names}, grading, field)


def singular(ring_map: RingMap) -> Script:
    spelling = {
        name: name if _LETTER.fullmatch(name.partition("_")[0]) else f"{name}'"
        for name in (*ring_map.source, *ring_map.target)
    }
    grading = "dp" if set(ring_map.degrees) == {1} else f"wp({_listed(ring_map.degrees)})"
    return _script(_SINGULAR, ring_map, spelling, grading, str(ring_map.modulus or 0))


def _script(
    template: str, ring_map: RingMap, spelling: Mapping[str, str], grading: str, field: str
) -> Script:
    def written(image: Polynomial) -> str:
        return _grouped(re.sub(r"[A-Za-z]\w*", lambda name: spelling[name[0]], str(image)))

    renamed = [f"{name} is {spelling[name]}" for name in ring_map.target if "'" in spelling[name]]
    return Script(
        template.format(
            title=" ".join(ring_map.title.split()),
            renamed=f"{template[:2]} Here {', '.join(renamed)}.\n" if renamed else "",
            source=_listed(spelling[name] for name in ring_map.source),
            target=_listed(spelling[name] for name in ring_map.target),
            grading=grading,
            field=field,
            images=",\n  ".join(map(written, ring_map.images)),
        )
    )


def _grouped(polynomial: str) -> str:
    """A long sum in nested brackets: Macaulay2 copies the partial sum at every sign."""
    terms = re.split(r" (?=[-+] )", polynomial)
    while len(terms) > 2 * _GROUP:
        groups = (" ".join(terms[i : i + _GROUP]) for i in range(0, len(terms), _GROUP))
        terms = [f"+ ({group.removeprefix('+ ')})" for group in groups]
    return " ".join(terms).removeprefix("+ ")


def _listed(items: Iterable[object]) -> str:
    return "\n  ".join(textwrap.wrap(", ".join(map(str, items)), 72, break_long_words=False))
