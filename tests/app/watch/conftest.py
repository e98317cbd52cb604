from support.watching import make_place, only_loopback, place  # noqa: F401
from support.watching import world  # noqa: F401
