"""Whether a text is set right to left."""

import regex

RIGHT_TO_LEFT = r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]"
"""A pattern, for the `regex` package, of one letter of Hebrew, Arabic or a script like them."""
_WORD = regex.compile(rf"({RIGHT_TO_LEFT})[\p{{L}}\p{{M}}]*|\p{{L}}[\p{{L}}\p{{M}}]*")


def is_right_to_left(text: str, *, default: bool = False) -> bool:
    """By most of its words and not by the first, which may be a Latin name. `default` is for a text without words.

    Such names are common in Hebrew and Arabic, and the reverse is rare, so a third of the words is enough.
    """
    words = _WORD.findall(text)
    return 3 * sum(map(bool, words)) >= len(words) if words else default
