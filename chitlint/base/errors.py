"""The one exception that users see."""


class Problem(Exception):
    """Bad input: where it is, what is wrong, and how to put it right."""

    def __init__(self, path: str, cause: str, fix: str, line: int | None = None) -> None:
        super().__init__(path, cause, fix, line)
        self.path = path
        self.cause = cause
        self.fix = fix
        self.line = line

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}" if self.line else self.path
        return f"{place}: {self.cause}. {self.fix}"


def install_line(extra: str) -> str:
    """Another environment's pip would look the name up in an index, where it is not ours."""
    return f'With the pip that installed chitlint, run: pip install "chitlint[{extra}]"'


def describe(error: OSError) -> str:
    """The system's reason without the absolute path that ``str(error)`` would carry."""
    return (error.strerror or type(error).__name__).lower()
