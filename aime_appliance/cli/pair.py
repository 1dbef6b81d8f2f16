"""`aime pair`."""

import time

import click

from aime_appliance import config


@click.command()
@click.option("--token", is_flag=True, help="Print a token for 'Authorization: Bearer' instead.")
@click.option("--name", default="API token", show_default=True, help="What to list that token as.")
@click.option("--list", "listing", is_flag=True, help="List what is paired.")
@click.option("--revoke", metavar="ID", help="Shut a phone or a token out.")
def pair(token: bool, name: str, listing: bool, revoke: str | None) -> None:
    """Print a one-time link and QR code that let a phone use the page."""
    from aime_appliance.library.phones import Phones

    if token + listing + (revoke is not None) > 1:
        raise click.UsageError("--token, --list and --revoke exclude each other")
    settings = config.load()
    if token:
        click.echo(Phones(settings).add(name))
    elif revoke is not None:
        Phones(settings).revoke(revoke)
    elif listing:
        lines = [
            f"{phone.id}  {time.strftime('%Y-%m-%d %H:%M', time.localtime(phone.paired))}  {phone.name}"
            for phone in Phones(settings).all()
        ]
        click.echo("\n".join(lines) or "Nothing is paired.")
    else:
        _invite(settings)


def _invite(settings: config.Settings) -> None:
    import segno

    from aime_appliance.protocol import wire
    from aime_appliance.protocol.web import INVITATION_MINUTES, Invite

    invitation = wire.call(settings, "web", Invite())
    if invitation.links:
        by_name, *by_address = invitation.links
        segno.make_qr(by_name).terminal(compact=True, border=2)
        click.echo(f"Scan this with the phone, or open  {by_name}")
        for link in by_address:
            click.echo(f"If the name is not found, open     {link}")
        click.echo("The browser will warn that it does not know the box's certificate: choose to go on.")
    click.echo(f"On this machine, open              {invitation.local_link}")
    click.echo(f"The code {invitation.code} pairs one browser, within {INVITATION_MINUTES} minutes.")
