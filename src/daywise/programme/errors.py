"""The errors that are the user's to fix. Anything else that is raised is a bug."""

from daywise.programme.messages import Message, Text


class DaywiseError(ValueError):
    """Bad input. `message` names the place and the cause, and its words are fit to show as they are.

    It never names an option or a button: each interface adds its own remedy, by the kind of the message.
    """

    def __init__(self, message: Message | str) -> None:
        super().__init__(message)
        self.message = Text(message) if isinstance(message, str) else message


class ConflictError(DaywiseError):
    """Must-gos, appointments or breaks that cannot all be kept. `activities` holds the ids of the must-gos."""

    def __init__(self, message: Message | str, activities: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.activities = activities
