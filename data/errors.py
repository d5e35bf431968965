"""The one error that `data` raises for a table that cannot be used."""


class DataError(ValueError):
    """The message names the cause, and the way out when there is one."""
