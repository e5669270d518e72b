"""How much a number changes with a feature, in its own units.

A penalised model's weights understate that, so the strongest features are fitted again by least
squares. They were picked on the same documents, so only those are kept that stand out beyond what
picking among all the features could explain.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from corpusmill.arrays import FloatArray, Sparse, divide, follows_from_earlier
from corpusmill.features.feature_set import FeatureSet
from corpusmill.features.registry import block_of
from corpusmill.features.transforms.encodings import Encodings
from corpusmill.features.transforms.numbers import Scaled
from corpusmill.features.transforms.weighting import Weights
from corpusmill.preprocessing.scaling import Scaling

# A feature's block and name.
Key = tuple[str, str]
_PER = {
    "count": "mention",
    "binary": "presence",
    "frequency": "unit of relative frequency",
    "tfidf": "unit of tf-idf",
    "idf": "unit of tf-idf",
    "tfidf_log2": "mention",
}
_MOST_FEATURES, _DOCUMENTS_PER_FEATURE = 100, 10
_FEWEST_DOCUMENTS = 10


def find_effects(
    ranked: Sequence[Key], scaling: Scaling, features: FeatureSet, truth: FloatArray
) -> dict[Key, tuple[float, str]]:
    """Each clear coefficient, and what it is per. `ranked` has the strongest features first."""
    from scipy.special import stdtrit

    rows = np.flatnonzero(~np.isnan(truth))
    scaling = scaling.only([part for part in scaling.parts if block_of(part).family])
    if not scaling.parts:
        return {}
    names = scaling.names(features.vocabularies)
    keys = zip(names["block"].to_pylist(), names["feature"].to_pylist(), strict=True)
    places = {key: place for place, key in enumerate(keys)}
    most = min(_MOST_FEATURES, max(len(rows) // _DOCUMENTS_PER_FEATURE, 1))
    picked = [key for key in dict.fromkeys(ranked) if key in places][:most]
    columns = [places[key] for key in picked]
    matrix, units = _in_own_units(scaling, features.take(rows))
    values, pers = matrix[:, columns].toarray(), [units[column] for column in columns]
    estimates, errors = _least_squares(values, truth[rows])
    bar = -stdtrit(max(len(rows) - len(picked) - 1, 1), 0.025 / len(places))
    is_clear = np.abs(estimates) > bar * errors
    is_clear &= (values != np.median(values, axis=0)).sum(axis=0) >= _FEWEST_DOCUMENTS
    if not len(clear := np.flatnonzero(is_clear)):
        return {}
    # Without the others, a word no longer shares its effect with the phrases that hold it.
    estimates = _least_squares(values[:, clear], truth[rows])[0].tolist()
    return {picked[each]: (own, pers[each]) for each, own in zip(clear, estimates, strict=True)}


def _in_own_units(scaling: Scaling, features: FeatureSet) -> tuple[Sparse, list[str]]:
    """The scaling's columns unscaled, with terms as counts, and the unit of each."""
    parts, units = [], []
    for part, transform in scaling.transforms.items():
        if isinstance(transform, Weights):
            parts.append(features.terms[part].counts[:, transform.columns].astype(float))
            units += ["mention"] * len(transform.columns)
        else:
            own, factors = units_of(scaling.only([part]), of_presence=False)
            parts.append(scaling.only([part]).apply(features).values / factors)
            units += own
    return sparse.hstack(parts, format="csr"), units


def _least_squares(values: FloatArray, truth: FloatArray) -> tuple[FloatArray, FloatArray]:
    """With robust errors (HC3). A column that follows from earlier ones gets 0."""
    values = values - values.mean(axis=0)
    lengths = np.linalg.norm(values, axis=0)
    is_kept = ~follows_from_earlier(values)
    solver = np.zeros(values.T.shape)
    solver[is_kept] = np.linalg.pinv(values[:, is_kept] / lengths[is_kept]) / lengths[is_kept, None]
    estimates = solver @ truth
    leverages = (values * solver.T).sum(axis=1) + 1 / len(truth)
    residuals = divide(truth - truth.mean() - values @ estimates, np.maximum(1 - leverages, 1e-6))
    return estimates, np.sqrt(solver**2 @ residuals**2)


def units_of(scaling: Scaling, *, of_presence: bool) -> tuple[list[str], FloatArray]:
    """What each column's coefficient is per, and the factor that undoes the column's scaling."""
    units: list[str] = []
    factors: list[float] = []
    for transform in scaling.transforms.values():
        if isinstance(transform, Encodings):
            for name, encoding in transform.features.items():
                first, width = len(units), len(encoding.names(name))
                units += ["presence"] * width
                factors += [1.0] * width
                if isinstance(encoding, Scaled):
                    units[first] = "doubling" if encoding.log else "unit"
                    factors[first] = (np.log(2) if encoding.log else 1) / encoding.spread
        elif isinstance(transform, Weights):
            width, weighting = len(transform.columns), transform.weighting
            units += ["presence" if of_presence else _PER[weighting]] * width
            is_linear = weighting == "tfidf_log2" and not of_presence
            factors += transform.idf.tolist() if is_linear else [1.0] * width
        else:
            units += ["unit"] * len(transform.names())
            factors += [1.0] * len(transform.names())
    return units, np.array(factors)
