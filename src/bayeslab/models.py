"""scikit-learn models in the course's terms."""

from typing import Any, Self

from numpy.typing import ArrayLike
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB


def logistic_regression(prior_variance: float, **options: Any) -> LogisticRegression:
    """The MAP estimate under a Gaussian prior with this variance on each weight."""
    model = LogisticRegression(**options)
    if "alpha" in model.get_params():  # proposed as the successor of C
        return model.set_params(alpha=1 / prior_variance)
    return model.set_params(C=prior_variance)


class SharedVarianceNB(GaussianNB):
    """Gaussian naive Bayes in which all classes share each feature's variance."""

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        super().fit(X, y, sample_weight)
        self.var_[:] = self.class_count_ @ self.var_ / self.class_count_.sum()
        return self
