"""A moderated game of three, and its GM's mail."""

import io

from PIL import Image

from tests.support.world import GM, reply

SEATS = {"Army": "army@example.com", "Navy": "navy@example.com", "Austria-Hungary": "ah@example.com"}
ARMY, NAVY, AUSTRIA = SEATS.values()


def picture(colour="red"):
    Image.new("RGB", (8, 8), colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def with_files(mail, files):
    for name, data in files.items():
        mail.add_attachment(data, "application", "octet-stream", filename=name)
    return mail


def gm_writes(world, text, files=None):
    """In reply to the mail of the sheets."""
    return world.exchange(with_files(reply(world.latest(GM, "alert"), text), files or {}))


def opened(world, flags=""):
    world.start(f"--schedule 'every 2d' {flags}", "coup", SEATS, "moderated")
    return gm_writes(world, "/all\nThe president has fled.\n/release")


def close(world):
    world.cli("turn run coup --yes")
    return world.exchange()


def exported(world, name="folder", game="coup"):
    world.cli(f"turn export {game} {world.folder / name}")
    return world.folder / name
