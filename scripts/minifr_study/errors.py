"""The failures that are told to the user in one message, with miniFR's own exit statuses."""


class StudyError(Exception):
    """A run failed, or runs that should agree do not."""

    status = 1


class InputError(StudyError):
    """Bad usage or input."""

    status = 2
