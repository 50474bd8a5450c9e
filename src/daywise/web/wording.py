"""The one place where the web layer puts messages into words, and so where another language would enter."""

from daywise.programme.messages import Message, sentence


def phrase(message: Message | str) -> str:
    """As it is written: for a label, or a part of a sentence."""
    return str(message)


def full_sentence(message: Message | str) -> str:
    """With a capital and a full stop."""
    return sentence(phrase(message))
