"""Where to draw the nodes of a graph that brings no drawing. The same graph always gets the same one."""

import math
import random
from typing import Any

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.graphs.graph import Graph

PIVOTS = 30
SPRINGS_FROM = 400
"""From this many nodes in a component, Kamada and Kawai's method gives way to a faster one."""


def layout(graph: Graph) -> Floats:
    """Each component is drawn alone, with edges of about length 1, and they are then set in rows."""
    if graph.positions is not None:
        return graph.positions
    import igraph

    igraph.set_random_number_generator(random.Random(0))
    whole = igraph.Graph(graph.n, graph.edges.tolist()).simplify()
    components = sorted(whole.connected_components(), key=len, reverse=True)
    drawings = [_draw(whole.induced_subgraph(nodes)) for nodes in components]
    boxes = [drawing.max(axis=0) + 1 for drawing in drawings]
    width = max([1.2 * math.sqrt(sum(box.prod() for box in boxes)), *(box[0] for box in boxes)])
    positions = np.zeros((graph.n, 2))
    left = top = bottom = 0.0
    for nodes, drawing, (wide, high) in zip(components, drawings, boxes, strict=True):
        if left + wide / 2 > width:
            left, top = 0.0, bottom
        positions[nodes] = (drawing + np.array([left, top])) * (1, -1)
        left, bottom = left + wide, max(bottom, top + high)
    return positions


def _draw(component: Any) -> Floats:
    n = component.vcount()
    if n < 3:
        return np.array([(0.0, 0.0), (1.0, 0.0)])[:n]
    start = (_pivot_scaling(component) * math.sqrt(n)).tolist()
    if n < SPRINGS_FROM:
        drawn = component.layout_kamada_kawai(seed=start)
    else:
        drawn = component.layout_fruchterman_reingold(seed=start, niter=40, start_temp=1, grid=False)
    places = np.array(drawn.coords)
    places -= places.mean(axis=0)
    places = places @ np.linalg.svd(places, full_matrices=False)[2].T  # the long way lies across the screen
    tails, heads = places[np.array(component.get_edgelist()).T]
    scaled: Floats = (places - places.min(axis=0)) / np.linalg.norm(heads - tails, axis=1).mean()
    return scaled


def _pivot_scaling(component: Any) -> Floats:
    """A first sketch from the distances to a few nodes (Brandes and Pich's pivot MDS), shaken to part the twins."""
    chance = np.random.default_rng(0)
    pivots = chance.permutation(component.vcount())[:PIVOTS].tolist()
    squares = np.array(component.distances(pivots), dtype=np.float64).T ** 2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1, keepdims=True) + squares.mean()
    vectors, values, _ = np.linalg.svd(centred, full_matrices=False)
    sketch = vectors[:, :2] * np.sqrt(values[:2])
    shaken: Floats = sketch / np.abs(sketch).max() + chance.normal(0, 0.01, sketch.shape)
    return shaken
