import os
import sys
from pathlib import Path

import pytest

import neutral
from support import built, output_of


@pytest.mark.skipif(built("NEUTRAL_MPI") != "ON", reason="needs a build with MPI")
def test_three_ranks_on_an_mpi4py_communicator():
    # Open MPI asks before it runs as root, or on more ranks than cores.
    allowed = ["OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "OMPI_MCA_rmaps_base_oversubscribe"]
    environment = os.environ | dict.fromkeys(allowed, "1") | {"PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe"}
    script = [sys.executable, "-m", "mpi4py", Path(__file__).with_name("on_ranks.py")]
    printed = output_of(built("MPIEXEC_EXECUTABLE"), "-n", 3, *script, env=environment | {"OMP_NUM_THREADS": "1"})
    assert printed.count("rank done") == 3
    assert neutral.Result("slab.h5").tally().mean.all()
