"""Import and export."""

from pathlib import Path

import click

from ...app.actions.exporting import gather
from ...app.actions.importing import import_items
from ...app.clock import default_zone
from ...app.exchange.files import read_file
from ...app.exchange.own_file import write_toml
from ...models.errors import InputError, within
from .common import open_store


@click.command("import")
@click.argument("path", metavar="FILE", type=click.Path(path_type=Path))
@click.option("--timezone", default="", help="The zone of schedules that name none.")
@click.option("--replace", "replacing", is_flag=True, help="Replace what has changed.")
def import_(path: Path, timezone: str, replacing: bool) -> None:
    """Import a file: all of it, or nothing."""
    store = open_store()
    reading = read_file(path, default_zone(store.settings.get()), timezone)
    with within(str(path)):
        if not reading.items:
            raise InputError("there is nothing in it to import")
        done = import_items(store, reading.items, foreign=reading.foreign, replacing=replacing)
    click.echo(
        f"{len(done.added):,} added, {len(done.replaced):,} replaced, "
        f"{len(done.unchanged):,} unchanged."
    )


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--format", "kind", type=click.Choice(["toml"]), default="toml")
@click.option("--output", type=click.Path(path_type=Path), help="Write here, not to the terminal.")
def export(names: tuple[str, ...], kind: str, output: Path | None) -> None:
    """Export workflows, with what they use and without secrets."""
    text = write_toml(gather(open_store(), names))
    if output:
        output.write_text(text, encoding="utf-8")
    else:
        click.echo(text, nl=False)
