"""Numbers that are written as words."""

_SMALL = """one two three four five six seven eight nine ten
eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"

NUMERALS = {word: value for value, word in enumerate(_SMALL.split(), 1)}
NUMERALS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
