"""Which values of a category are one level, typed in two ways."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from unicodedata import normalize

# Each letter twice, as in the genotypes Aa and AaBb.
_ALLELES = re.compile(r"(?:([a-z])/?\1\W?)+")
_RARE = 0.1


def tidy(text: object) -> str:
    """Text without stray spaces, and with accents stored the one usual way."""
    return normalize("NFC", " ".join(str(text).split()))


def level_key(level: object) -> str:
    """What is left of a category value without stray spaces and letter case."""
    return tidy(level).casefold()


def usual_spellings(values: Sequence[object], counts: Iterable[int]) -> list[str]:
    """Each value without stray spaces, and in its commonest form where the others are slips.

    Case is a slip in a word, such as `north`. In codes, such as `a` and `A`, it is one only if
    every odd spelling in the column is rare.
    """
    trimmed = [tidy(value) for value in values]
    groups: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text, count in zip(trimmed, counts, strict=True):
        groups[_slip_key(text)][text] += count
    groups.pop("", None)
    clashes = {key: group for key, group in groups.items() if len(group) > 1}
    if len(groups) == 1 or not clashes:
        return trimmed
    # `No` is a word beside `Yes`, but `Co` is a code beside `Ni`.
    shortest = 2 if sum(len(key) < 3 for key in groups) == 1 else 3
    codes = [key for key, group in clashes.items() if not _is_word(key, group, shortest)]
    if any(_ALLELES.fullmatch(key) or not _has_one_usual(clashes[key]) for key in codes):
        for key in codes:
            del clashes[key]
    usual = {key: group.most_common(1)[0][0] for key, group in clashes.items()}
    return [usual.get(_slip_key(text), text) for text in trimmed]


def _slip_key(text: str) -> str:
    """Without letter case, letter width and a full stop after a word."""
    key = normalize("NFKC", text).casefold()
    return key[:-1] if key.endswith(".") and key[-2:-1].isalpha() else key


def _is_word(key: str, spellings: Iterable[str], shortest: int) -> bool:
    if _ALLELES.fullmatch(key) or not re.search(rf"[^\W\d_]{{{shortest}}}", key):
        return False
    words = (word for text in spellings for word in re.findall(r"[^\W\d_]+", text))
    return all(word in (word.lower(), word.upper(), word.capitalize()) for word in words)


def _has_one_usual(spellings: Counter[str]) -> bool:
    most = max(spellings.values())
    return spellings.total() - most <= _RARE * most
