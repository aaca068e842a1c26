"""scikit-learn models in the course's terms, where its own terms differ between versions."""

from typing import Any

from sklearn.linear_model import LogisticRegression


def logistic_regression(prior_variance: float, **options: Any) -> LogisticRegression:
    """The MAP estimate under a Gaussian prior with this variance on each weight."""
    model = LogisticRegression(**options)
    if "alpha" in model.get_params():  # from scikit-learn 1.10
        return model.set_params(alpha=1 / prior_variance)
    return model.set_params(C=prior_variance)
