"""Keeps MPI ranks together where the package, and not the library, finds a fault."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeAlias

from neutral.errors import InputError

if TYPE_CHECKING:
    from mpi4py import MPI

Comm: TypeAlias = "MPI.Intracomm | None"


def handle(comm: Comm) -> int | None:
    """MPI's Fortran handle, which is an integer in every implementation."""
    if comm is None:
        return None
    if not hasattr(comm, "py2f"):
        raise TypeError(f"comm: is {comm!r}, but must be a communicator of mpi4py.")
    return comm.py2f()


@contextmanager
def on_every_rank(comm: Comm) -> Iterator[None]:
    """If the block raises on one rank, it raises on all, so that none is left waiting in a collective call."""
    if comm is None:
        yield
        return
    try:
        yield
    except Exception as error:
        comm.allgather(str(error))
        raise
    for rank, message in enumerate(comm.allgather(None)):
        if message is not None:
            raise InputError(f"rank {rank}: {message}")
