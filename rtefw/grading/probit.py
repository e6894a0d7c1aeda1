"""Gaussian-process classification by expectation propagation (Minka 2001).

An outcome is yes where a latent value, plus standard normal noise, is above 0.
"""

import numpy as np
from scipy.special import log_ndtr, ndtr, ndtri

from rtefw.plugin import Floats, KernelRidge

_ROUNDS = 6
_DAMPING = 0.2
_LEAST_PRECISION = 1e-6


def latent_mean(probability: Floats, variance: Floats) -> Floats:
    """The mean at which a latent value of this variance gives yes with this probability."""
    return ndtri(probability) * np.sqrt(1 + variance)


def probability(mean: Floats, variance: Floats) -> Floats:
    return ndtr(mean / np.sqrt(1 + variance))


def observe(mean: Floats, kernel: Floats, signs: Floats) -> KernelRidge:
    """How the latent values depart from their prior `mean`, given outcomes: 1 for yes, -1 for no.

    Each outcome is replaced by the noisy measurement that would have the same effect on mean and variance.
    """
    shift, variance = np.zeros(len(mean)), np.diag(kernel)
    measurements = None
    for _ in range(_ROUNDS):
        spread = np.sqrt(1 + variance)
        agreement = signs * (mean + shift) / spread
        surprise = np.exp(_log_density(agreement) - log_ndtr(agreement))
        curvature = surprise * (agreement + surprise) / spread**2
        precision = (curvature / (1 - curvature * variance)).clip(_LEAST_PRECISION)
        value = shift + signs * spread / (agreement + surprise)
        new = np.array([precision, precision * value])
        measurements = new if measurements is None else (1 - _DAMPING) * new + _DAMPING * measurements
        ridge = KernelRidge(kernel, measurements[1] / measurements[0], 1 / measurements[0])
        shift, variance = ridge.left_out()
    return ridge


def information(mean: Floats, covariance: Floats, weights: Floats) -> Floats:
    """For each outcome, by how much seeing it should cut the others' weighted Brier loss, to first order."""
    spread = np.sqrt(1 + np.diag(covariance))
    yes = ndtr(mean / spread)
    slopes = np.exp(_log_density(mean / spread)) / spread
    effects = np.square(covariance * np.outer(slopes, slopes))
    np.fill_diagonal(effects, 0)
    return 2 * weights @ effects / (yes * (1 - yes) + 1e-9)


def _log_density(deviation: Floats) -> Floats:
    return -(deviation**2 + np.log(2 * np.pi)) / 2
