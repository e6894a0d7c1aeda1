"""Gaussian-process classification with a probit likelihood, by expectation propagation (EP).

An outcome is yes where a latent value, plus standard normal noise, is above 0. The method is Minka's
(2001). scikit-learn's classifier takes no prior mean, which here is the model's own probability.
"""

import numpy as np
from scipy.special import log_ndtr, ndtr, ndtri

from rtefw.plugin import Floats, KernelRidge

_SWEEPS = 6
_DAMPING = 0.2
_LEAST_PRECISION = 1e-6


def probability(mean: Floats, variance: Floats) -> Floats:
    """The probability of yes for normal latent values. All three arrays have the shape (n,)."""
    return ndtr(mean / np.sqrt(1 + variance))


def latent_mean(probability: Floats, variance: Floats) -> Floats:
    """The inverse of `probability`: the mean at which a latent value of this variance gives it."""
    return ndtri(probability) * np.sqrt(1 + variance)


def fit(prior_mean: Floats, kernel: Floats, signs: Floats) -> KernelRidge:
    """The posterior of the latent values' departures from their prior mean.

    `prior_mean` has the shape (n,), `kernel` (n, n), and `signs` (n,), with 1 for yes and -1 for no.
    EP replaces each outcome by a "site": a noisy measurement that moves the mean and variance as the outcome
    would. The posterior is then a regression on the sites. All sites are updated at once, with damping.
    """
    # A site's cavity is the distribution of its latent value given all the other sites.
    cavity_mean, cavity_variance = np.zeros(len(signs)), np.diag(kernel)
    sites = None
    for _ in range(_SWEEPS):
        scale = np.sqrt(1 + cavity_variance)
        z = signs * (prior_mean + cavity_mean) / scale
        inverse_mills_ratio = np.exp(_log_density(z) - log_ndtr(z))
        # The site at which cavity times site has the mean and variance of cavity times likelihood.
        curvature = inverse_mills_ratio * (z + inverse_mills_ratio) / scale**2
        precision = (curvature / (1 - curvature * cavity_variance)).clip(_LEAST_PRECISION)
        mean = cavity_mean + signs * scale / (z + inverse_mills_ratio)
        updated = np.array([precision, precision * mean])  # Natural parameters, shape (2, n).
        sites = updated if sites is None else (1 - _DAMPING) * updated + _DAMPING * sites
        posterior = KernelRidge(kernel, targets=sites[1] / sites[0], noise=1 / sites[0])
        cavity_mean, cavity_variance = posterior.left_out()
    return posterior


def expected_gain(mean: Floats, covariance: Floats, weights: Floats) -> Floats:
    """For each outcome, how much seeing it should cut the others' weighted Brier loss, to first order.

    `mean` (n,) and `covariance` (n, n) are of the latent values. `weights` and the result are (n,).
    """
    scale = np.sqrt(1 + np.diag(covariance))
    yes = ndtr(mean / scale)
    slopes = np.exp(_log_density(mean / scale)) / scale
    squared_covariance = np.square(covariance * np.outer(slopes, slopes))  # Between the outcomes.
    np.fill_diagonal(squared_covariance, 0)
    return 2 * weights @ squared_covariance / (yes * (1 - yes) + 1e-9)


def _log_density(z: Floats) -> Floats:
    return -(z**2 + np.log(2 * np.pi)) / 2
