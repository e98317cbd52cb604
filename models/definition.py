"""The base of everything that users author."""

from msgspec import Struct


class Definition(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Its fields are the keys of the file format. Times and durations stay as typed."""
