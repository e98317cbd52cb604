"""Windows ignores a folder's mode, and one outside the profile is open to every user."""

import sys
from pathlib import Path

assert sys.platform == "win32"

from ctypes import WinDLL, WinError, byref, c_void_p, create_string_buffer  # noqa: E402
from ctypes.wintypes import DWORD, HANDLE, LPWSTR  # noqa: E402

_security, _kernel = WinDLL("advapi32"), WinDLL("kernel32")

_OWN_TOKEN = HANDLE(-4)
_TOKEN_USER = 1
_ACCESS_LIST = 4


def own_sid() -> str:
    user, text = create_string_buffer(256), LPWSTR()
    if not _security.GetTokenInformation(_OWN_TOKEN, _TOKEN_USER, user, len(user), byref(DWORD())):
        raise WinError()
    _security.ConvertSidToStringSidW(c_void_p.from_buffer(user), byref(text))
    sid = str(text.value)
    _kernel.LocalFree(text)
    return sid


def keep_to_owner(folder: Path) -> None:
    """The same three as a profile has: the user, the system and administrators.

    A drive without permissions (FAT, some shares) refuses, and the folder stays as it was.
    """
    rules = "D:P" + "".join(f"(A;OICI;FA;;;{who})" for who in (own_sid(), "SY", "BA"))
    descriptor = c_void_p()
    convert = _security.ConvertStringSecurityDescriptorToSecurityDescriptorW
    if not convert(rules, 1, byref(descriptor), None):
        raise WinError()
    _security.SetFileSecurityW(str(folder), _ACCESS_LIST, descriptor)
    _kernel.LocalFree(descriptor)
