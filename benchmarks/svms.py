"""Race the support vector machines against LIBSVM."""

import pickle
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from problems import Problem, everyday_problems, generated, two_class_problems
from sklearn import svm
from sklearn.model_selection import GridSearchCV
from timing import COLUMNS, compare, geometric_mean, header, race, row, spread

import kernelnotes as kn


def kernel_of(p: Problem) -> kn.Kernel:
    return kn.Polynomial(p.degree) if p.degree else kn.Gaussian.from_gamma(p.gamma)


def peer_of(p: Problem) -> Any:
    form = {"kernel": "poly", "degree": p.degree, "coef0": 1} if p.degree else {}
    return svm.SVC(C=p.C, gamma=p.gamma, cache_size=2000, **form)


def ours(p: Problem) -> kn.SVC:
    return kn.SVC(kernel_of(p), p.C).fit(p.X, p.y)


def libsvm(p: Problem) -> Any:
    return peer_of(p).fit(p.X, p.y)


def intelex(p: Problem) -> Any:
    from sklearnex.svm import SVC

    return SVC(C=p.C, gamma=p.gamma, cache_size=2000).fit(p.X, p.y)


def duals(p: Problem, model: kn.SVC, peer: Any) -> str:
    """Our dual objective over the peer's, less 1, in our worst pair of classes."""
    kernel, n = model.kernel_, len(model.classes_)
    owner = np.repeat(range(n), peer.n_support_)
    theirs = []
    for i, j in zip(*np.triu_indices(n, 1), strict=True):
        # LIBSVM keeps each vector's coefficients against the n − 1 other classes.
        c = np.where(owner == i, peer.dual_coef_[j - 1], peer.dual_coef_[i])
        used = np.isin(owner, (i, j))
        h = kn.Expansion(kernel, p.X[peer.support_[used]], c[used])
        theirs.append(abs(c[used]).sum() - h.norm() ** 2 / 2)
    mine = [certificate.dual for certificate in np.atleast_1d(model.certificate_)]
    return f"dual {(np.divide(mine, theirs) - 1).min():+.0e}"


def two_classes(folder: Path | None, repeats: int) -> None:
    fits = [ours, libsvm] + [intelex] * bool(find_spec("sklearnex"))
    problems = two_class_problems(folder)
    races = {
        name: race([partial(fit, p) for fit in fits], repeats)
        for name, p in problems.items()
    }
    for n, peer in enumerate(["LIBSVM", "intelex"][: len(fits) - 1], start=1):
        header(f"`SVC.fit` against {peer}", *COLUMNS)
        ratios = [
            compare(name, seconds[[0, n]], duals(problems[name], models[0], models[n]))
            for name, (seconds, models) in races.items()
        ]
        geometric_mean("All", ratios)
    header("`SVC.predict`, 5,000 rows, against LIBSVM", *COLUMNS)
    ratios = []
    for name, (_, models) in races.items():
        X = problems[name].X[:5000]
        seconds, labels = race([partial(m.predict, X) for m in models[:2]], repeats)
        differ = np.sum(labels[0] != labels[1])
        ratios.append(compare(name, seconds, f"{differ} labels differ"))
    geometric_mean("All", ratios)


def everyday_svms(folder: Path | None, repeats: int) -> None:
    header("`SVC.fit` against LIBSVM", *COLUMNS)
    for name, p in everyday_problems(folder).items():
        calls = max(1, 5000 // len(p.y))
        seconds, models = race([partial(ours, p), partial(libsvm, p)], repeats, calls)
        mine, theirs = (len(pickle.dumps(model)) for model in models)
        compare(name, seconds, f"{duals(p, *models)}, pickle {mine / theirs:.1f}×")

    p, Cs = generated(2000, 20, C=1), np.logspace(-2, 2, 7)
    path, grid = kn.SVCCV(kernel_of(p), Cs), GridSearchCV(peer_of(p), {"C": Cs})
    seconds, _ = race([partial(m.fit, p.X, p.y) for m in (path, grid)], repeats)
    chosen = f"C = {path.C_:.3g} and {grid.best_params_['C']:.3g}"
    compare("`SVCCV`, 7 values of C, 5 folds, 2,000 rows", seconds, chosen)


def surcharges(folder: Path | None, repeats: int) -> None:
    header("`SVC.fit`, 10,000 rows", "Time ÷ that of a lone Gaussian")
    p = generated(10_000, 20, C=1)
    k, far = kernel_of(p), p.X.copy()
    far[0, 0] = 30 / np.sqrt(2 * p.gamma)
    cases = {
        "A lone Gaussian": (k, p.X),
        "One cell 30 widths from the rest": (k, far),
        "A Gaussian times a number": (1.1 * k, p.X),
        "The mean of two Gaussians": (0.5 * k + 0.5 * kn.Gaussian(4.0), p.X),
        "A Gaussian plus a linear kernel": (k + 0.01 * kn.Linear(), p.X),
    }
    jobs = [partial(kn.SVC(kernel).fit, X, p.y) for kernel, X in cases.values()]
    seconds, _ = race(jobs, repeats)
    for name, own in zip(list(cases)[1:], seconds[1:], strict=True):
        row(name, spread(own / seconds[0]))
