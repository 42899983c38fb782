"""Stochastic OT probabilities by integration over survivor graphs, and their gradient.

Values are in noise deviations. Sweep a threshold t from high to low. At node S, every active constraint drew less
than t, which has probability `below`, the product of their Φ(t). One of them, c, is met at the rate `hazard`,
φ(t) / Φ(t), and evaluation moves along its edge. So `present`, the chance of being at S at t, is `below` times
the integral from t upward of `inflow / below`; and an edge adds `present * hazard` to its target's inflow.

All functions are held on one lattice in t, and each node only on the window of it where the node can be left.
"""

import math

import numpy as np

from otlearn.core.arrays import Floats, Ints
from otlearn.kernels.jit import kernel

_DENSITY = 8
"""Lattice points in one noise deviation."""
_MARGIN = 7 * _DENSITY
"""How far past the highest and the lowest value anything happens."""
_REACH = 37 * _DENSITY
"""How far below a value its Φ stays within the range of a float."""
_CERTAIN = 9 * _DENSITY
"""How far above a value its Φ rounds to 1."""
_TINY = 1e-300

# Inner loops index slices from 0, which is what lets the compiler vectorize them.
_vectorized = kernel(fastmath={"reassoc", "contract", "nsz"})


@_vectorized
def _normal_tables(values: Floats, places: Ints, first: int, last: int) -> tuple[Floats, Floats, Floats]:
    """Each constraint's Φ, its hazard and the hazard's derivative by the value, around its place."""
    cdf = np.ones((len(values), 2 * _REACH + _MARGIN + _CERTAIN))
    hazard, slope = np.zeros(cdf.shape), np.zeros(cdf.shape)
    for c in range(len(values)):
        for point in range(max(first, places[c] - _REACH), min(last, places[c] + _REACH)):
            i, z = point - places[c] + _REACH, point / _DENSITY - values[c]
            if i < _REACH + _CERTAIN:
                cdf[c, i] = math.erfc(-z / math.sqrt(2)) / 2
            hazard[c, i] = math.exp(-z * z / 2) / math.sqrt(2 * math.pi) / cdf[c, i]
            slope[c, i] = hazard[c, i] * (z + hazard[c, i])
    return cdf, hazard, slope


@_vectorized
def _cells(padded: Floats, cells: Floats) -> None:
    """The integral between each point and the next, of a function padded with 3 zeros below and more above.

    The rule is of order 8. In a steep tail no polynomial will do, and Simpson's rule on an exponential through
    the two points keeps the error relative and the sign right.
    """
    for i in range(len(cells)):
        a, b, far_a, far_b = padded[i + 3], padded[i + 4], padded[i], padded[i + 7]
        near = 68323 * (a + b) - 9531 * (padded[i + 2] + padded[i + 5])
        smooth = (near + 1879 * (padded[i + 1] + padded[i + 6]) - 191 * (far_a + far_b)) * (1 / 120960 / _DENSITY)
        large, small = max(abs(a), abs(b)), min(abs(a), abs(b))
        middle = math.copysign(math.sqrt(large) * math.sqrt(small), a + b)
        steep = (max(abs(far_a), abs(far_b)) > 5000 * min(abs(far_a), abs(far_b))) & (far_b != 0)
        cells[i] = (a + 4 * middle + b) * (1 / 6 / _DENSITY) if steep & (large > 2 * small) else smooth


@_vectorized
def sweep(
    values: Floats, node_offsets: Ints, edge_offsets: Ints, constraints: Ints, targets: Ints, worth: Floats
) -> tuple[Floats, Floats]:
    """The probability of each leaf; and, given each leaf's `worth`, the gradient of the expected worth.

    With `worth` empty the gradient is skipped. The least value is 0, and no gap is far beyond the reach.
    """
    places = (values * _DENSITY + 0.5).astype(np.int64)
    cdf, hazard, slope = _normal_tables(values, places, -_MARGIN, places.max() + _MARGIN)
    mass, gradient = np.zeros(len(edge_offsets) - 1), np.zeros(len(values))
    largest = 0
    for graph in range(len(node_offsets) - 1):
        largest = max(largest, node_offsets[graph + 1] - node_offsets[graph])
    width = min(_REACH, places.max() + _MARGIN) + _MARGIN
    low, size = np.zeros(largest, np.int64), np.zeros(largest, np.int64)
    inflow = np.empty((largest, width))
    kept = largest if len(worth) else 1
    below, present, expected = np.empty((kept, width)), np.empty((kept, width)), np.empty((kept, width))
    padded, cells, outflow = np.zeros(width + 10), np.empty(width + 3), np.empty(width)

    for graph in range(len(node_offsets) - 1):
        root, end = node_offsets[graph], node_offsets[graph + 1]
        floor = places.max()
        for edge in range(edge_offsets[root], edge_offsets[root + 1]):
            floor = min(floor, places[constraints[edge]])
        for node in range(root, end):
            top = -1
            for edge in range(edge_offsets[node], edge_offsets[node + 1]):
                top = max(top, places[constraints[edge]])
            low[node - root] = max(top - _REACH, floor - _MARGIN)
            size[node - root] = top + _MARGIN - low[node - root] if top >= 0 else 0
            inflow[node - root, : size[node - root]] = 0

        # Downward. `mass` gathers what reaches a node above its window, which for a leaf is everything.
        mass[root] = 1
        for node in range(root, end):
            s = node - root
            n = size[s]
            if n == 0 or (mass[node] == 0 and not inflow[s, :n].any()):
                size[s] = 0
                continue
            under, here, arriving = below[s % kept, :n], present[s % kept, :n], inflow[s, :n]
            under[:] = 1
            for edge in range(edge_offsets[node], edge_offsets[node + 1]):
                c = constraints[edge]
                shift = low[s] - places[c] + _REACH
                if shift < _REACH + _CERTAIN:
                    factor = cdf[c, shift:]
                    for i in range(n):
                        under[i] *= factor[i]
            for i in range(n):
                padded[i + 3] = arriving[i] / under[i] if under[i] > _TINY else 0.0
            padded[n + 3 : n + 10] = 0
            _cells(padded, cells[: n + 3])
            total = mass[node] + cells[n] + cells[n + 1] + cells[n + 2]
            for i in range(n - 1, -1, -1):
                total += cells[i]
                here[i] = max(total, 0.0) * under[i]
            for edge in range(edge_offsets[node], edge_offsets[node + 1]):
                c, t = constraints[edge], targets[edge] - root
                reached = min(n, places[c] + _REACH - low[s])
                if reached <= 0:
                    continue
                rate = hazard[c, low[s] - places[c] + _REACH :]
                shared = min(reached, max(0, low[t] + size[t] - low[s])) if size[t] else 0
                into = inflow[t, low[s] - low[t] :]
                for i in range(shared):
                    into[i] += here[i] * rate[i]
                higher, rate = here[shared:reached], rate[shared:]
                total = 0.0
                for i in range(len(higher)):
                    total += higher[i] * rate[i]
                mass[t + root] += total / _DENSITY
        if not len(worth):
            continue

        # Upward. `expected` is the worth to come, given the node and t; above the window it is `worth`.
        for node in range(end - 1, root - 1, -1):
            s = node - root
            n = size[s]
            if n == 0:
                continue
            under, here, arriving, ahead = below[s, :n], present[s, :n], inflow[s, :n], expected[s, :n]
            outflow[:n] = 0
            for edge in range(edge_offsets[node], edge_offsets[node + 1]):
                c, t = constraints[edge], targets[edge] - root
                reached = min(n, places[c] + _REACH - low[s])
                if reached <= 0:
                    continue
                shift = low[s] - places[c] + _REACH
                rate, change, later = hazard[c, shift:], slope[c, shift:], expected[t, low[s] - low[t] :]
                shared = min(reached, max(0, low[t] + size[t] - low[s])) if size[t] else 0
                total = 0.0
                for i in range(shared):
                    outflow[i] += rate[i] * later[i]
                    total += here[i] * change[i] * later[i]
                out, higher, rate, change = outflow[shared:], here[shared:reached], rate[shared:], change[shared:]
                final = worth[t + root]
                for i in range(len(higher)):
                    out[i] += rate[i] * final
                    total += higher[i] * change[i] * final
                gradient[c] += total / _DENSITY
            for i in range(n):
                padded[i + 3] = outflow[i] * under[i]
            padded[n + 3 : n + 7] = 0
            _cells(padded, cells[:n])
            total = 0.0
            for i in range(n):
                ahead[i] = total
                total += cells[i]
            worth[node] = total
            for i in range(n):
                ahead[i] = ahead[i] / under[i] if under[i] > _TINY else 0.0
                outflow[i] = arriving[i] * ahead[i] - here[i] * outflow[i]
            for edge in range(edge_offsets[node], edge_offsets[node + 1]):
                c = constraints[edge]
                reached = min(n, places[c] + _REACH - low[s])
                if reached > 0:
                    rate = hazard[c, low[s] - places[c] + _REACH :]
                    total = 0.0
                    for i in range(reached):
                        total += rate[i] * outflow[i]
                    gradient[c] += total / _DENSITY
    return mass, gradient


@kernel()
def count_winners(marks: Floats, rankings: Ints) -> Floats:
    """How often each row of a tableau wins under these total rankings. Tied winners share a win."""
    wins, alive = np.zeros(len(marks)), np.empty(len(marks), np.int64)
    for ranking in rankings:
        count = len(marks)
        for row in range(count):
            alive[row] = row
        for c in ranking:
            best, survivors = np.inf, 0
            for i in range(count):
                if marks[alive[i], c] < best:
                    best, survivors = marks[alive[i], c], 0
                if marks[alive[i], c] == best:
                    alive[survivors] = alive[i]
                    survivors += 1
            count = survivors
            if count == 1:
                break
        for i in range(count):
            wins[alive[i]] += 1 / count
    return wins
