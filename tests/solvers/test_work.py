"""Bounds on the work for fixed problems. A broken short cut is still right, but slow.

Each bound is about half as much again as the work now done.
"""

from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import make_blobs, make_classification

import kernelnotes as kn
from kernelnotes.gram.matrix import StoredGram
from kernelnotes.gram.tiles import Tiles
from kernelnotes.solvers import DualProblem, certify, linalg, solve_dual
from kernelnotes.solvers.svm import path, solve
from kernelnotes.solvers.svm.batch import Batch
from kernelnotes.solvers.svm.lockstep import Lockstep
from kernelnotes.solvers.svm.plan import Plan
from kernelnotes.solvers.svm.problem import SolverOptions
from kernelnotes.solvers.svm.smo import OVERSHOOT, movable_residuals, pair_steps
from kernelnotes.solvers.svm.violations import Violations

KERNEL = kn.Gaussian(3.0)


@pytest.fixture
def work(monkeypatch):
    """Kernel values by their type, rows³ of factorisations, and problems left alone."""
    counts = {"float32": [], "float64": [], "cubes": [], "alone": []}

    def count(owner, name, measure):
        original = getattr(owner, name)

        def counted(*arguments):
            key, amount = measure(*arguments)
            counts[key].append(amount)  # Threads may append, but not add.
            return original(*arguments)

        monkeypatch.setattr(owner, name, counted)

    count(Tiles, "tile", lambda K, X, Z: (K.dtype.name, len(X) * len(Z) / 1e6))
    count(linalg, "cholesky", lambda K, *_: ("cubes", len(K) ** 3 / 1e6))
    count(solve, "run_methods", lambda *_: ("alone", 1))
    return lambda: {key: sum(amounts) for key, amounts in counts.items()}


def noisy(N, stray=0.0):
    X, y = make_classification(N, 20, n_informative=10, flip_y=0.05, random_state=0)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    X[0, 0] += stray
    return X, y


def blobs(N, classes):
    return make_blobs(N, 8, centers=classes, cluster_std=3, random_state=0)


# The model and its data; then steps, and millions of float32 values, of float64 values
# and of cubes, and the problems that the driver solves one by one.
CASES = {
    "small": (kn.SVC(KERNEL), noisy(200), [400, 0, 0.06, 3, 1]),
    "a thousand rows": (kn.SVC(KERNEL), noisy(1000), [1300, 0, 0.9, 40, 1]),
    "large": (kn.SVC(KERNEL), noisy(8000), [4700, 70, 7.5, 3000, 1]),
    "many free points": (kn.SVC(KERNEL, 30), noisy(6000), [9500, 60, 4, 30000, 1]),
    "a stray cell": (kn.SVC(KERNEL), noisy(8000, stray=90), [4700, 70, 7.5, 3000, 1]),
    "a composite": (
        kn.SVC(KERNEL + 0.01 * kn.Linear()),
        noisy(8000),
        [5000, 70, 8.5, 4000, 1],
    ),
    "a cubic": (kn.SVC(kn.Polynomial(3)), noisy(3000), [11000, 0, 21, 5000, 1]),
    "many classes": (kn.SVC(KERNEL), blobs(1200, 40), [380000, 0, 1.3, 20, 3]),
    "large classes": (
        kn.SVC(kn.Gaussian(12.0), 10),
        blobs(7000, 8),
        [9000, 10, 2, 20, 3],
    ),
    "a search": (
        kn.SVCCV(KERNEL, [0.1, 1, 10, 100]),
        noisy(1500),
        [1200, 5, 2.6, 7000, 21],
    ),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", CASES)
def test_the_work_is_bounded(name, work):
    model, data, bounds = CASES[name]
    done = {"steps": model.fit(*data).n_iter_.sum(), **work()}
    over = {k: v for (k, v), most in zip(done.items(), bounds, strict=True) if v > most}
    assert not over


@pytest.mark.parametrize("second_order", [False, True])
def test_a_step_in_all_problems_is_the_step_in_each(second_order):
    (X, labels), rng = noisy(90), np.random.default_rng(0)
    gram = StoredGram(KERNEL(X) + np.diag(rng.random(90)))
    points = rng.permutation(90).reshape(30, 3)
    batch = Batch(gram, points, 2.0 * labels[points] - 1, rng.uniform(0.2, 2, (30, 3)))
    together = Lockstep(batch, np.zeros((30, 3)))
    for _ in range(15):
        together.step(second_order)
    for p in range(3):
        problem, c = batch.problem(p), np.zeros(30)
        first_order = 0 if second_order else 15
        slopes = movable_residuals(c, problem.y, *problem.box)
        steps = pair_steps(problem.K, c, slopes, problem.box, OVERSHOOT, first_order)
        list(islice(steps, 16))
        assert_allclose(together.box[0, p], c, atol=1e-5)


@pytest.mark.parametrize("C", [0.01, 10, 400])  # Most at a bound, a few, and none.
def test_a_start_from_a_lower_price_is_feasible_and_saves_steps(C):
    X, labels = noisy(1500)
    unit, Cs = DualProblem(KERNEL(X), 2 * labels - 1), np.array([C, 3 * C])
    problem = DualProblem(unit.K, unit.y, 3 * C)
    first, second = path.solve_path(unit, Cs, SolverOptions())
    assert certify(problem, path.warm_start(first, C * unit.C, problem.C)).feasible
    assert certify(problem, second.alpha).proves(1e-4)
    assert (second is first) == (C == 400)
    assert second is first or second.iterations < solve_dual(problem).iterations


def test_overshooting_saves_a_third_of_the_steps_on_a_hard_problem():
    X, labels = noisy(1500)
    problem, steps = DualProblem(KERNEL(X), 2 * labels - 1, 20), []
    for overshoot in (1, OVERSHOOT):
        c = np.zeros(1500)
        slopes = movable_residuals(c, problem.y, *problem.box)
        kappas = pair_steps(problem.K, c, slopes, problem.box, overshoot, 10**6)
        steps.append(next(n for n, kappa in enumerate(kappas) if kappa < 1e-3))
    assert steps[1] < 2 / 3 * steps[0]


def test_a_second_search_near_the_optimum_begins_with_newtons_method():
    X, labels = noisy(1500)
    problem = DualProblem(KERNEL(X), 2 * labels - 1, 20)
    rough = solve_dual(problem, tol=0.01)
    violations = Violations(rough.alpha * problem.y, rough.residuals, *problem.box)
    for earlier_steps in (0, rough.iterations):
        plan = Plan(problem.gram, earlier_steps)
        plan.choose(violations, rough.certificate.relative_gap)
        assert plan.use_newton == (earlier_steps > 0)
