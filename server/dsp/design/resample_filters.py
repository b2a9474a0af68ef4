"""Designs the filters of the "high" resampler, which dsp/kernels/resample.c explains.

    python3 resample_filters.py | clang-format > ../resample_filters.c

Each filter is the shortest that a linear program can fit inside the tolerances below, with the
cubic's own response taken into account. Frequencies are in cycles a frame.
"""
import sys

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog, minimize
from scipy.special import roots_legendre

Array = NDArray[np.float64]

FLAT_TO = 15000 / 48000  # of the output
FOLDS_FROM = 28000 / 48000  # of the output: what lies above comes back under 20 kHz
WIDEST_FLAT = 15000 / 44100  # of the input
LOW_RATE_FLAT = 0.4  # of an input whose whole band is well within hearing
WIDEST_STOP = 24100 / 44100  # of the input: the image of 20 kHz
ALIAS_DB = -63.0
PAIRED_ALIAS_DB = -67.0
HALVE_ABOVE = 3.2
DOUBLE_UP_TO = 2.0
BAND_EDGES = [0, 1.06, 1.17, 1.26, 1.36, 1.47, 1.59, 1.72, 1.86, DOUBLE_UP_TO,
              2.2, 2.42, 2.66, 2.92, HALVE_ABOVE]
HALVING_PAIRS = 8


def gain(db: Array) -> Array:
    return np.asarray(10 ** (db / 20))


def cubic_response(shape: Array, frequency: Array) -> Array:
    """What kernels/interpolate.h's smooth cubic does to a tone, or to one of its images."""
    nodes, weights = roots_legendre(24)
    even = shape[0] + shape[1] * nodes**2
    odd = nodes * (shape[2] + shape[3] * nodes**2)
    inner, outer = 1 - even + nodes - 3 * odd, even + odd
    turn = 2 * np.pi * frequency[:, None]
    spectrum = inner * np.cos(turn * (nodes / 2 - 0.5)) + outer * np.cos(turn * (nodes / 2 - 1.5))
    return np.asarray(spectrum @ weights / 2)


def cubic_images(shape: Array, frequency: Array) -> Array:
    images = [cubic_response(shape, n + side * frequency) for n in range(1, 6) for side in (-1, 1)]
    return np.asarray(np.sqrt(np.sum(np.square(images), axis=0)))


def design_cubic() -> Array:
    frequency = np.linspace(0.002, 0.2, 100)
    allowed = gain(np.interp(frequency, [0, 0.012, 0.05, 0.115, 0.17, 0.2],
                             [-120, -104, -85, -77, -66, -62]))

    def excess(shape: Array) -> float:
        error = cubic_images(shape, frequency) / cubic_response(shape, frequency) / allowed
        return float(np.linalg.norm(error, 32))

    b_spline = [1 / 24, 1 / 8, 1 / 8, 1 / 24]
    options = {"xatol": 1e-9, "fatol": 1e-9, "maxiter": 5000, "maxfev": 5000}
    return np.asarray(minimize(excess, b_spline, method="Nelder-Mead", options=options).x)


def fit(response: Array, wanted: Array, tolerance: Array) -> tuple[Array, float]:
    """Minimises the worst error, in tolerances. The first row (0 Hz) is met exactly."""
    rows, goal = response / tolerance[:, None], wanted / tolerance
    ones = np.ones((len(rows), 1))
    result = linprog([0] * rows.shape[1] + [1], bounds=(None, None),
                     A_ub=np.block([[rows, -ones], [-rows, -ones]]), b_ub=np.r_[goal, -goal],
                     A_eq=[np.r_[response[0], 0]], b_eq=[1])
    return result.x[:-1], float(result.x[-1])


def symmetric(frequency: Array, pairs: int) -> Array:
    return np.asarray(2 * np.cos(2 * np.pi * np.outer(frequency, np.arange(pairs) + 0.5)))


def mask(frequency: Array, flat: float, stop: float) -> tuple[Array, Array]:
    """The wanted gain and its tolerance: tight for low tones, looser toward the edges."""
    ripple = np.interp(frequency / flat, [0, 0.1, 0.7, 0.85, 1], [4e-4, 1e-3, 0.012, 0.025, 0.045])
    passes, stops = frequency <= flat, frequency >= stop
    return (np.where(passes, 1.0, 0.0),
            np.where(passes, ripple, np.where(stops, 10 ** (ALIAS_DB / 20), 1.0)))


def design_band(shape: Array, flat: float, high: float, pairs: int) -> tuple[Array, float]:
    """One phase's taps. Doubling interleaves them with their mirror image."""
    factor = 2 if high <= DOUBLE_UP_TO else 1
    stop = min(WIDEST_STOP, FOLDS_FROM / high)
    frequency = np.unique(np.r_[np.linspace(0, factor / 2, 700), flat, stop])
    wanted, tolerance = mask(frequency, flat, stop)
    if factor == 2 and high > 1.2:  # a tone and its image can both fold, even onto each other
        tolerance = np.where(frequency >= stop, 10 ** (PAIRED_ALIAS_DB / 20), tolerance)
    if factor == 2:  # the first images of the tones that matter most
        purity = np.interp(1 - frequency, [0, 0.024, 0.1, 0.235, 0.3], [-105, -96, -78, -76, -60])
        tolerance = np.where(frequency > 0.7, np.minimum(tolerance, gain(purity)), tolerance)
    filtered = symmetric(frequency / factor, pairs * factor) / factor
    response = filtered * cubic_response(shape, frequency / factor)[:, None]
    images = filtered * cubic_images(shape, frequency / factor)[:, None]
    return fit(np.r_[response, images], np.r_[wanted, 0 * wanted],
               np.r_[tolerance, np.full_like(wanted, 10 ** (ALIAS_DB / 20))])


def design_halving() -> Array:
    flat, stop = FLAT_TO / HALVE_ABOVE, 0.5 - FOLDS_FROM / HALVE_ABOVE
    frequency = np.unique(np.r_[np.linspace(0, 0.5, 500), flat, stop])
    wanted, tolerance = mask(frequency, flat, stop)
    tolerance = np.where(wanted > 0, np.minimum(tolerance, 2e-3), tolerance)
    taps, error = fit(symmetric(frequency, HALVING_PAIRS), wanted, tolerance)
    assert error <= 1
    return taps


def shortest_band(shape: Array, flat: float, high: float) -> Array:
    for pairs in range(7, 33):
        taps, error = design_band(shape, flat, high, pairs)
        if error <= 1:
            print(f"up to {high}: {2 * pairs} taps, {error:.2f} of the tolerance", file=sys.stderr)
            return taps
    raise ValueError(f"no filter fits ratios up to {high}")


def braces(values: Array) -> str:
    return "{" + ", ".join(f"{value:.8e}f" for value in values) + "}"


def band_entry(high: float, taps: Array) -> str:
    taps = taps / 2  # the cubic leaves out its own factor of a half
    top = f"{round(high * 2**32)}u"
    if high > DOUBLE_UP_TO:
        return f"{{{top}, {len(taps)}, false, {braces(taps)}, {{0}}}}"
    near, far = taps[0::2], taps[1::2]
    return f"{{{top}, {len(near)}, true, {braces((near + far) / 2)}, {braces((near - far) / 2)}}}"


def main() -> None:
    shape = design_cubic()
    print("/* Made by design/resample_filters.py. */")
    print('#include "dsp/resample_filters.h"\n')
    print(f"const float resample_cubic_shape[4] = {braces(shape)};\n")
    print(f"const float resample_halving_taps[HALVING_PAIRS] = {braces(design_halving())};\n")
    print("const struct resample_band resample_bands[RESAMPLE_BANDS] = {")
    for low, high in zip(BAND_EDGES, BAND_EDGES[1:]):
        flat = min(WIDEST_FLAT, FLAT_TO / low) if low else WIDEST_FLAT
        print(band_entry(high, shortest_band(shape, flat, high)) + ",")
    print("};\n")
    wide = band_entry(BAND_EDGES[1], shortest_band(shape, LOW_RATE_FLAT, BAND_EDGES[1]))
    print(f"const struct resample_band resample_wide_band = {wide};")


if __name__ == "__main__":
    main()
