"""The errors that are the user's to fix. Anything else that is raised is a bug."""


class DaywiseError(ValueError):
    """Bad input. The message names the place and the cause, and is fit to show as it is."""


class ConflictError(DaywiseError):
    """Must-gos, appointments or breaks that cannot all be kept."""

    def __init__(self, message: str, activities: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.activities = activities
