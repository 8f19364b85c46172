"""Guess at a working set's multipliers with LIBSVM, through scikit-learn."""

import warnings

import numpy as np

from halfspaces.geometry import Array
from halfspaces.svm._clarabel import NoAnswer
from halfspaces.svm._dual import Dual


def by_libsvm(dual: Dual) -> Array:
    """Guess alpha by LIBSVM, which is stopped once the other methods would be cheaper.

    That limit on its moves also ends the runs that would never stop.
    """
    from sklearn import config_context
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import SVC

    m, (K, y, C, unit) = len(dual.y), as_examples(dual)
    tolerance = dual.tolerance * dual.reach
    model = SVC(kernel="precomputed", tol=tolerance, max_iter=10 * m + m * m // 40)
    quick = config_context(assume_finite=True, skip_parameter_validation=True)
    with quick, warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        try:
            model.fit(K, y, sample_weight=C)
        except ValueError as error:  # its single precision overflowed
            raise NoAnswer from error
    alpha = np.zeros(len(y))
    alpha[model.support_] = abs(model.dual_coef_[0])
    if (alpha < C)[m:].any():
        raise NoAnswer
    return np.where(alpha[:m] >= C[:m], dual.C, alpha[:m] / unit)


def as_examples(dual: Dual) -> tuple[Array, Array, Array, float]:
    """Return K, y and C of an ordinary SVM with the same answer, and the unit of K.

    Two more examples stand for any rows that are left out. A negative diagonal drives
    them to their bounds, where they supply `net` and the targets.
    """
    m, unit = len(dual.y), dual.scale
    if not dual.net and (dual.target == 1).all() and 1e-6 < unit < 1e6:
        return dual.K, dual.y, dual.C, 1.0
    C, net = dual.C * unit, dual.net * unit
    prices = min(C.max(), 1) + np.maximum([net, -net], 0)
    K = np.zeros((m + 2, m + 2))
    np.divide(dual.K, unit, out=K[:m, :m])
    K[m, :m] = K[:m, m] = dual.y * (1 - dual.target) / prices[0]
    push = 1e3 * (1 + abs(dual.target).max()) + abs(K[m, :m]) @ C
    K[[m, m + 1], [m, m + 1]] = -push / prices
    return K, np.append(dual.y, [1, -1]), np.append(C, prices), unit
