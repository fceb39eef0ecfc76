"""The ranks of a host's communicator."""

from typing import TYPE_CHECKING, TypeAlias

from neutral import _core

if TYPE_CHECKING:
    from mpi4py import MPI

Comm: TypeAlias = "MPI.Intracomm | None"


def ranks_of(comm: Comm) -> _core.Ranks:
    """Duplicates `comm`, by way of MPI's Fortran handle, which is an integer in every implementation."""
    if comm is not None and not hasattr(comm, "py2f"):
        raise TypeError(f"comm: is {comm!r}, but must be a communicator of mpi4py.")
    return _core.Ranks(None if comm is None else comm.py2f())
