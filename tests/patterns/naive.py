"""Slow, plain twins that know patterns only by their documented text."""

import re
from itertools import product
from math import prod

from spliceql.bases import IUPAC


def starts(pattern, sequence):
    """Where a single pattern matches."""
    text = sequence.upper().replace("U", "T")
    if found := re.fullmatch(r"sum(\d)\(A=(\d+),C=(\d+),G=(\d+),T=(\d+)\)>=(\d+)", pattern):
        length, *values, least = map(int, found.groups())
        value = dict(zip("ACGT", values, strict=True))
        return [
            i
            for i, window in _windows(text, length)
            if set(window) <= set(value) and sum(value[base] for base in window) >= least
        ]
    if "~" in pattern:
        word, allowed = pattern.split("~")
        return [
            i
            for i, window in _windows(text, len(word))
            if sum(a != b for a, b in zip(word, window, strict=True)) <= int(allowed)
        ]
    expression = "".join(f"[{IUPAC[letter]}]" for letter in pattern)
    return [found.start() for found in re.finditer(f"(?={expression})", text)]


def holds(pattern, member):
    """Whether any pattern matches a sequence, or a dict of sequences by region."""
    for operator, join in ((" AND ", all), (" OR ", any)):
        if operator in pattern:
            return join(holds(part, member) for part in pattern.split(operator))
    region, _, single = pattern.rpartition(":")
    return bool(starts(single, member[region] if region else member))


def count(pattern, members):
    return sum(holds(pattern, member) for member in members)


def degenerate(length, degeneracy):
    words = map("".join, product(IUPAC, repeat=length))
    return [word for word in words if prod(len(IUPAC[letter]) for letter in word) <= degeneracy]


def mismatch(length, allowed):
    return [f"{''.join(word)}~{k}" for k in allowed for word in product("ACGT", repeat=length)]


def alphabet(length):
    return ["".join(word) for pair in ("WS", "RY", "KM") for word in product(pair, repeat=length)]


def numerical(length, top):
    return [
        f"sum{length}(A={a},C={c},G={g},T={t})>={least}"
        for a, c, g, t in product(range(top + 1), repeat=4)
        for least in range(length * min(a, c, g, t) + 1, length * max(a, c, g, t) + 1)
    ]


def untidy_sequences(random, number, longest=24):
    """With N, lower case, U, and some shorter than any pattern."""
    letters = list("ACGT" * 5 + "acgtUuNR")
    return ["".join(random.choice(letters, random.integers(longest))) for _ in range(number)]


def _windows(text, length):
    return [(i, text[i : i + length]) for i in range(len(text) - length + 1)]
