"""For 2D games, where x runs right and y runs down, as on a screen."""


def from_2d(x: float, y: float) -> tuple[float, float, float]:
    """A point of a world that is seen from above: up the screen is ahead."""
    return x, 0, y


def from_2d_side(x: float, y: float) -> tuple[float, float, float]:
    """A point of a world that is seen from the side: up the screen is overhead."""
    return x, -y, 0
