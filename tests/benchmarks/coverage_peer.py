"""Run in an environment with hopsy: the probability of a half-space in a polytope, both as JSON on standard input."""

import json
import sys
import time

import hopsy
import numpy as np


def probability(job, seed):
    """By coordinate hit-and-run, for as long as liftlab took."""
    start, rows, query = time.process_time(), np.array(job["rows"]), np.array(job["query"])
    problem = hopsy.Problem(-rows[:, 1:], rows[:, 0])
    inside = hopsy.compute_chebyshev_center(problem)
    chain = hopsy.MarkovChain(problem, hopsy.UniformCoordinateHitAndRunProposal, starting_point=inside)
    random, shares = hopsy.RandomNumberGenerator(seed), []
    while len(shares) < 2 or time.process_time() - start < job["seconds"]:
        _, points = hopsy.sample(chain, random, n_samples=2_000, thinning=4 * len(query))
        shares.append(np.mean(points[0] @ query[1:] + query[0] > 0))
    return float(np.mean(shares[1:]))


if __name__ == "__main__":
    given = json.load(sys.stdin)
    print(json.dumps([probability(given, seed) for seed in range(given["runs"])]))
