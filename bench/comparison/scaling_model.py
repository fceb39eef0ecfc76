"""A model of the time of a step on P ranks, whose constants are fitted to runs on one machine."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import linear_regression

DEFAULT_BATCHES = 16
# One machine cannot show these, so they are assumed.
BYTES_PER_SECOND = 2e9  # to send a tally to another node and add it there
ROUNDS = 100  # of a decomposed step
SECONDS_PER_ROUND = 5e-4  # for its one all-to-all and three reductions


def cuts(ranks: float, dimensions: int) -> float:
    """The planes that cut a mesh into about so many cubic blocks."""
    return float(dimensions * (ranks ** (1 / dimensions) - 1))


@dataclass(frozen=True)
class Model:
    dimensions: int
    cells: int
    work: float  # seconds of a step on one rank
    fixed: float  # seconds of a step that replicated ranks do not share
    posting: float  # what decomposing adds, as a share of the work: sending births, and smaller lots of particles
    per_cut: float  # and what each cut adds: crossings, and waiting for the fullest block

    @staticmethod
    def fit(dimensions: int, cells: int, replicated: Mapping[int, float], decomposed: Mapping[int, float]) -> "Model":
        """From seconds a step by number of ranks, less the slowing that busy cores cause each other."""
        work = replicated[1]
        several = [ranks for ranks in replicated if ranks > 1]
        fixed = sum(replicated[ranks] - work / ranks for ranks in several) / len(several)
        planes = [cuts(ranks, dimensions) for ranks in several]
        per_cut, posting = linear_regression(planes, [decomposed[ranks] * ranks / work - 1 for ranks in several])
        return Model(dimensions, cells, work, max(fixed, 0.0), posting, max(per_cut, 0.0))

    def replicated(self, ranks: int, share: float) -> float:
        """The efficiency when each rank has this `share` of the work."""
        tree = math.ceil(math.log2(max(ranks / DEFAULT_BATCHES, 1))) * 8 * self.cells / BYTES_PER_SECOND
        return self.work * share / (self.work * share + self.fixed + tree)

    def decomposed(self, planes: float, share: float) -> float:
        busy = self.work * share * (1 + self.posting + self.per_cut * planes)
        return self.work * share / (busy + ROUNDS * SECONDS_PER_ROUND)
