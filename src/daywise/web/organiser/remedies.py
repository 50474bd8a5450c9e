"""What an organiser can do about a programme that cannot be read. The pages have no read options, so it is the file."""

from daywise.formats.messages import questions
from daywise.formats.messages.places import causes
from daywise.programme.messages import Message, sentence

_WRITE_DATES = "; give each entry its full date in the file, such as 2027-07-23"
_NAME_COLUMNS = "; head the columns as in the current programme's CSV, which you can download on this page"

REMEDIES: dict[type[Message], str] = {
    questions.MissingYear: _WRITE_DATES,
    questions.OnlyWeekdays: _WRITE_DATES,
    questions.OnlyTimes: _WRITE_DATES,
    questions.UnnamedColumns: _NAME_COLUMNS,
    questions.UnknownFormat: _NAME_COLUMNS,
}
"""By kind of message. Each continues the message's own sentence."""


def with_remedy(message: Message) -> str:
    """The message as a sentence, with the remedy for any of its causes that has one."""
    remedies = (REMEDIES.get(type(cause), "") for cause in causes(message))
    return sentence(str(message) + "".join(remedies))
