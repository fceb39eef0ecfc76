"""What the package raises, besides Python's own errors. A call that raises leaves the solver as it was."""


class InputError(ValueError):
    """A value breaks a rule. The message names its place, as a deck spells it, or the call that was given it."""


class RunError(RuntimeError):
    """A step could not be finished."""


class Cancelled(RunError):
    """Another MPI rank stopped the step, or was interrupted in a call."""
