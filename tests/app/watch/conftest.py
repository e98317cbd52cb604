from support.watching import make_place, only_loopback, place, world  # noqa: F401
