"""What a researcher would fit instead of the default model."""

from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, DotProduct, Matern, WhiteKernel
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR
from xgboost import XGBRegressor


def peers(directions, seed):
    """Each peer by name, unfitted."""
    grid = {"C": [0.3, 3, 30], "gamma": [0.01, 0.05, 0.2]}
    # From scikit-learn's own start, a scale and a noise of 1, the search may end by calling everything noise.
    kernel = ConstantKernel() * Matern([3.0] * len(directions), nu=2.5) + WhiteKernel(0.1)
    trend = ConstantKernel(0.1) * DotProduct(sigma_0_bounds="fixed")
    return {
        "random forest": RandomForestRegressor(100, random_state=seed),
        "XGBoost": XGBRegressor(random_state=seed, n_jobs=1),
        "monotone XGBoost": XGBRegressor(
            n_estimators=200,
            max_depth=3,
            learning_rate=0.05,
            subsample=0.7,
            monotone_constraints=tuple(directions),
            random_state=seed,
            n_jobs=1,
        ),
        "SVR": _standardised(GridSearchCV(SVR(), grid, cv=3, scoring="neg_mean_squared_error")),
        "Gaussian process": _standardised(GaussianProcessRegressor(kernel)),
        # Far from its training rows, the plain process can swing wildly. A linear term steadies it.
        "Gaussian process with a trend": _standardised(GaussianProcessRegressor(kernel + trend)),
    }


def _standardised(model):
    return TransformedTargetRegressor(make_pipeline(StandardScaler(), model), transformer=StandardScaler())
