"""Secrets, which live in the system's keyring and nowhere else."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ..models.document import Connection
from ..models.errors import InputError
from ..models.workflow import Environment

SERVICE = "Tickwell"
MASK = "••••••"


def connection_account(connection: str, environment: Environment, name: str) -> str:
    return f"connection/{connection}/{environment}/{name}"


def instance_account(workflow_id: int, instance: str, name: str) -> str:
    return f"instance/{workflow_id}/{instance}/{name}"


@contextmanager
def _keyring_errors() -> Iterator[None]:
    from keyring.errors import KeyringError, NoKeyringError

    try:
        yield
    except NoKeyringError:
        raise InputError(
            "this computer has no keyring, and Tickwell keeps no secret in plain text; "
            "install one, or have the secret read from an environment variable"
        ) from None
    except KeyringError as error:
        raise InputError(f"the keyring refused: {error}") from None


def read_secret(account: str) -> str | None:
    import keyring

    with _keyring_errors():
        return keyring.get_password(SERVICE, account)


def write_secret(account: str, value: str) -> None:
    import keyring

    with _keyring_errors():
        keyring.set_password(SERVICE, account, value)


def delete_secret(account: str) -> None:
    import keyring

    if read_secret(account) is not None:
        with _keyring_errors():
            keyring.delete_password(SERVICE, account)


def open_connection(
    name: str, connection: Connection | None, environment: Environment
) -> tuple[dict[str, str], list[str]]:
    """One side's variables with its secrets among them, and the secret values alone."""
    if connection is None:
        raise InputError(f'there is no connection named "{name}"')
    side = connection.side(environment)
    if side is None:
        raise InputError(f'the connection "{name}" has no {environment.title()} side')
    found = {key: read_secret(connection_account(name, environment, key)) for key in side.secrets}
    found |= {key: os.environ.get(variable) for key, variable in side.secrets_from_env.items()}
    secrets = {key: value for key, value in found.items() if value is not None}
    for key in found.keys() - secrets.keys():
        place = (
            f"the variable {side.secrets_from_env[key]}"
            if key in side.secrets_from_env
            else "the keyring"
        )
        raise InputError(f'the secret {key} of the connection "{name}" is not in {place}')
    return side.variables | secrets, list(secrets.values())


def masked(text: str, secrets: Iterable[str]) -> str:
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        text = text.replace(secret, MASK)
    return text
