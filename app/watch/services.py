"""Each service's fsspec file system, made from the variables that its users know."""

import json
import logging
import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...models.errors import InputError
from ...models.watched_folder import Location
from .host_keys import HostKeys

Variables = Mapping[str, str]

SECONDS_OF_SILENCE = 20
_UNCACHED: dict[str, Any] = {"skip_instance_cache": True, "use_listings_cache": False}

# Their errors reach the user as exceptions, with secrets masked, and must not be printed as well.
for _library in ("paramiko", "s3fs", "aiobotocore", "adlfs", "azure", "gcsfs"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


def _first(variables: Variables, *names: str) -> Any:
    return next(filter(None, (variables.get(name, "").strip() for name in names)), None)


def _file_named(variables: Variables, name: str) -> str | None:
    if not (text := _first(variables, name)):
        return None
    if len(text) > 255 or "\n" in text or not (path := Path(text).expanduser()).is_file():
        raise InputError(f"{name} must be the path of a key file, and no file is at that path")
    return str(path)


def local() -> Any:
    from fsspec.implementations.local import LocalFileSystem

    return LocalFileSystem()


def s3(variables: Variables) -> Any:
    from s3fs import S3FileSystem

    return S3FileSystem(
        key=_first(variables, "AWS_ACCESS_KEY_ID"),
        secret=_first(variables, "AWS_SECRET_ACCESS_KEY"),
        token=_first(variables, "AWS_SESSION_TOKEN"),
        profile=_first(variables, "AWS_PROFILE"),
        endpoint_url=_first(variables, "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"),
        client_kwargs={
            "region_name": _first(variables, "AWS_REGION", "AWS_DEFAULT_REGION"),
            "verify": _first(variables, "AWS_CA_BUNDLE"),
        },
        config_kwargs={"read_timeout": SECONDS_OF_SILENCE, "retries": {"total_max_attempts": 1}},
        **_UNCACHED,
    )


def azure(where: Location, variables: Variables) -> Any:
    from adlfs import AzureBlobFileSystem

    class PlainPaths(AzureBlobFileSystem):
        @classmethod
        def _strip_protocol(cls, path: str) -> str:  # pyright: ignore[reportIncompatibleMethodOverride]
            return path  # adlfs reads it as a URL, and so would cut a name at a "#".

    try:
        return PlainPaths(
            connection_string=_first(variables, "AZURE_STORAGE_CONNECTION_STRING"),
            account_name=where.host
            or _first(variables, "AZURE_STORAGE_ACCOUNT", "AZURE_STORAGE_ACCOUNT_NAME"),
            account_key=_first(variables, "AZURE_STORAGE_KEY", "AZURE_STORAGE_ACCOUNT_KEY"),
            sas_token=_first(variables, "AZURE_STORAGE_SAS_TOKEN"),
            tenant_id=_first(variables, "AZURE_TENANT_ID"),
            client_id=_first(variables, "AZURE_CLIENT_ID"),
            client_secret=_first(variables, "AZURE_CLIENT_SECRET"),
            anon=False,
            read_timeout=SECONDS_OF_SILENCE,
            **_UNCACHED,
        )
    except ValueError:
        raise InputError(
            "its connection needs a whole AZURE_STORAGE_CONNECTION_STRING, or AZURE_STORAGE_ACCOUNT"
        ) from None


def gcs(variables: Variables) -> Any:
    from gcsfs.core import GCSFileSystem

    name, emulator = "GOOGLE_APPLICATION_CREDENTIALS", _first(variables, "STORAGE_EMULATOR_HOST")
    is_the_key_itself = variables.get(name, "").lstrip().startswith("{")
    key = json.loads(variables[name]) if is_the_key_itself else _file_named(variables, name)
    return GCSFileSystem(
        project=_first(variables, "GOOGLE_CLOUD_PROJECT") or "",
        access="read_only",
        token=key or ("anon" if emulator else "google_default"),
        endpoint_url=emulator if not emulator or "://" in emulator else f"http://{emulator}",
        **_UNCACHED,
    )


@contextmanager
def sftp(where: Location, variables: Variables, keys: HostKeys) -> Iterator[Any]:
    import paramiko
    from fsspec.implementations.sftp import SFTPFileSystem

    class OnlyTrusted(paramiko.MissingHostKeyPolicy):
        def missing_host_key(self, client: Any, hostname: str, key: Any) -> None:
            keys.check(where.server, key.fingerprint)

    password, key_file = variables.get("SFTP_PASSWORD"), _file_named(variables, "SFTP_KEY_FILE")
    # With a socket of our own, a refused sign-in leaves nothing open.
    with socket.create_connection((where.host, where.port), SECONDS_OF_SILENCE) as line:
        try:
            system = SFTPFileSystem(
                where.host,
                sock=line,
                host_key_policy=OnlyTrusted(),
                username=where.user or _first(variables, "SFTP_USER", "SFTP_USERNAME"),
                password=password,
                key_filename=key_file,
                passphrase=variables.get("SFTP_KEY_PASSPHRASE"),
                allow_agent=not (password or key_file),
                look_for_keys=not (password or key_file),
                channel_timeout=SECONDS_OF_SILENCE,
                skip_instance_cache=True,
            )
        except paramiko.SSHException as error:
            if "banner" in str(error) or "No existing session" in str(error):
                raise InputError("the server did not answer as an SFTP server") from None
            raise InputError(f"the server did not accept the sign-in ({error})") from None
        with system.client:
            system.ftp.get_channel().settimeout(SECONDS_OF_SILENCE)  # pyright: ignore
            yield system
