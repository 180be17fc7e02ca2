"""A kernel between the nodes of one graph, and the two ways to compute it.

On a small graph, the eigenvectors of the Laplacian give each node a row of features. On
a large graph, `heat.py` computes only the columns of the Gram matrix that are needed.
"""

from __future__ import annotations

from copy import copy, deepcopy
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np
from scipy import sparse

from kernelnotes._numbers import EPS, Array, Rows
from kernelnotes._warnings import ScaleWarning, warn
from kernelnotes.inputs.parameters import require_non_negative
from kernelnotes.inputs.tables import Table, is_graph
from kernelnotes.kernels.adjacency import (
    Adjacency,
    count_nodes,
    read_graph,
    require_graph,
)
from kernelnotes.kernels.base import Kernel, computes_as
from kernelnotes.kernels.heat import Heat
from kernelnotes.memory import require_memory

SMALL_GRAPH = 2000  # Nodes. Up to here, all the eigenvectors take a second or two.
LARGE_GRAPH = 11_585  # Beyond this, they do not fit in the default memory limit.


@dataclass(eq=False, repr=False)
class Diffusion(Kernel):
    """k(u, v) = exp(−βL)ᵤᵥ: the heat at node v, a time β after one unit was put at u.

    L = D − A is the Laplacian. The inputs are nodes, in a list or a column. The values
    are right to about 1e-15 max(1, βd), where d is the greatest degree. So those
    between far nodes are only round-off.

    Up to 2,000 nodes, the kernel comes from the eigenvectors of L. On a larger graph it
    computes one column of exp(−βL) for each training node, and keeps the columns of the
    last graph and β. A column takes 8 bytes for each node, and about 9√(βd) passes over
    the edges. So a model that is fitted to a few hundred nodes can predict a million.
    But `normalized`, `diag` and error bars need a column for every node that they are
    given.

    Parameters
    ----------
    graph : networkx.Graph or SciPy sparse matrix
        An undirected graph. The weights of parallel edges add. A sparse matrix is the
        symmetric adjacency matrix of the nodes 0, 1, 2, ..., and is much quicker to
        read. Of a matrix, or of a graph with over 11,585 nodes, a fitted model keeps a
        compact copy that cannot be changed.
    beta : float
        The time β ≥ 0. At 0 the kernel is the identity, and in the end it is constant
        on each connected part.
    weight : str or None
        The attribute that holds an edge's weight, which is 1 if it is absent. In a
        matrix, the entries are the weights. None gives every edge the weight 1.

    Examples
    --------
    >>> import networkx as nx, numpy as np
    >>> import kernelnotes as kn
    >>> kn.Diffusion(nx.path_graph(2), beta=np.log(2) / 2)([0, 1])
    array([[0.75, 0.25],
           [0.25, 0.75]])
    """

    graph: Any
    beta: float = 1.0
    weight: str | None = "weight"
    positive_semidefinite = thread_safe = reads_nodes = True

    def formula(self, X: Any, Z: Any) -> Array:
        return X.against(Z)

    def _convert(self, X: Table) -> Nodes | Sources:
        graph, beta = read_graph(self.graph, self.weight), float(self.beta)
        given = graph.positions(X)
        warn_if_uneven(graph.A)
        if suits_eigenvectors(graph, beta):
            return nodes_with_features(graph, beta, given)
        return Sources(heat_on(graph, beta), given, np.unique(given))

    def drop_unread_attributes(self) -> None:
        """Replace the graph by one with only its nodes, its edges and their weights."""
        self.__post_init__()
        if is_graph(self.graph) and len(self.graph) <= LARGE_GRAPH:
            self.graph = with_only_weights(self.graph, self.weight)
        else:
            self.graph = read_graph(self.graph, self.weight)

    def __sklearn_clone__(self) -> Self:
        """A clone shares a large graph, because networkx is very slow to copy one.

        A model still gets a graph of its own, from `drop_unread_attributes`.
        """
        self.__post_init__()
        if count_nodes(self.graph) > LARGE_GRAPH and computes_as(self, Diffusion):
            return copy(self)
        return deepcopy(self)

    def __post_init__(self) -> None:
        require_graph(self.graph)
        require_non_negative("beta", self.beta)

    def __eq__(self, other: object) -> bool:
        """networkx compares graphs by identity, and a clone may hold a copy."""
        return (
            isinstance(other, Diffusion)
            and (type(self), self.beta) == (type(other), other.beta)
            and read_graph(self.graph, self.weight)
            == read_graph(other.graph, other.weight)
        )

    __hash__ = Kernel.__hash__

    def __repr__(self) -> str:
        graph = self.graph
        if sparse.issparse(graph):
            graph = f"Sparse matrix of {count_nodes(graph)} nodes"
        weight = f", weight={self.weight!r}" * (self.weight != "weight")
        return f"{type(self).__name__}(<{graph}>, beta={self.beta!r}{weight})"


def with_only_weights(graph: Any, weight: str | None) -> Any:
    bare = type(graph)()
    bare.add_nodes_from(graph.nodes.keys())
    bare.add_edges_from(
        (u, v, {name: given[name] for name in given if name == weight})
        for u, v, given in graph.edges(data=True)
    )
    return bare


def warn_if_uneven(A: sparse.csr_array) -> None:
    weights = A.data[A.data > 0]
    if weights.size and weights.max() > 1e9 * max(1, weights.min()):
        warn(
            f"Beside an edge of weight {weights.max():.1g}, float64 cannot resolve the "
            "light ones. Cap the weights, or take their logarithms.",
            ScaleWarning,
        )


def suits_eigenvectors(graph: Adjacency, beta: float) -> bool:
    """They cost about n³ for any β, which may be less than n columns would cost."""
    n = len(graph)
    return n <= SMALL_GRAPH or (n <= LARGE_GRAPH and heat_on(graph, beta).work > n**2)


@dataclass(frozen=True)
class Nodes:
    """Nodes of a small graph. However often one comes, it has one row of features."""

    features: Array
    rows: Rows  # For each input, its row of the features.

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, some: Any) -> Nodes:
        return Nodes(self.features, self.rows[some])

    def distinct(self) -> tuple[Array, Rows]:
        """The features of the different nodes, and which of them each input is."""
        rows, which = np.unique(self.rows, return_inverse=True)
        return self.features[rows], which

    def against(self, other: Nodes) -> Array:
        """The kernel's values are the inner products of the features."""
        (U, rows), (V, columns) = self.distinct(), other.distinct()
        return (U @ V.T)[np.ix_(rows, columns)]


def nodes_with_features(graph: Adjacency, beta: float, given: Rows) -> Nodes:
    """If L = U diag(μ) Uᵀ, the features of node v are row v of U exp(−βμ/2)."""
    nodes, rows = np.unique(given, return_inverse=True)
    n, advice = len(graph), "Use a smaller graph"
    require_memory(n * (4 * n + len(nodes)), f"Diffusion on {n:,} nodes", advice)
    mu, U = laplacian_eigenpairs(graph)
    return Nodes(U[nodes] * np.exp(-beta * mu / 2), rows)


@lru_cache(maxsize=1)  # Every fit and prediction on a graph, for any β, needs the same.
def laplacian_eigenpairs(graph: Adjacency) -> tuple[Array, Array]:
    L, n = -graph.A.toarray(), len(graph)
    np.fill_diagonal(L, -L.sum(axis=1))
    mu, U = np.linalg.eigh(L)
    # Each connected part has the eigenvalue 0, whose round-off a large β would magnify.
    return np.where(mu > 10 * n**0.5 * EPS * mu[-1], mu, 0), U


@dataclass(frozen=True)
class Sources:
    """Nodes of a large graph. Any of them may be used as a source of heat."""

    heat: Heat
    rows: Rows  # For each input, its row of exp(−βL).
    table: Rows  # The different nodes of the whole table, of which this is a part.

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, some: Any) -> Sources:
        return Sources(self.heat, self.rows[some], self.table)

    def against(self, other: Sources) -> Array:
        """The kernel is symmetric, so we need the columns of only one of the sides."""
        if self.cost() < other.cost():
            return other.heat_from(self).T
        return self.heat_from(other)

    def cost(self) -> int:
        """How many columns we may have to compute, if this side is the sources."""
        return 0 if self.heat.has(self.rows) else len(self.table)

    def heat_from(self, sources: Sources) -> Array:
        return sources.heat.block(self.rows, sources.rows, sources.table)


@lru_cache(maxsize=1)  # A prediction then finds the columns that the fit has computed.
def heat_on(graph: Adjacency, beta: float) -> Heat:
    return Heat(graph.A, beta)
