"""Fitness from the covered positives `p` and negatives `n`, out of `P` and `N`."""

from collections.abc import Callable

METRICS: dict[str, Callable] = {
    "m-estimate": lambda p, n, P, N, m: (p + m * P / (P + N)) / (p + n + m),
}
