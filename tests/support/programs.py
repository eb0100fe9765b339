"""Real servers, each started from a private config on loopback, and the real `pbem` as a process."""

import grp
import imaplib
import os
import pwd
import shutil
import signal
import smtplib
import socket
import ssl
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path

import trustme

from tests.support.forked import Forked
from tests.support.world import Sent, parse

HOST = "127.0.0.1"
PASSWORD = 'p@ss "w\\ord'
PBEM = str(Path(sys.executable).with_name("pbem"))
IS_ROOT = os.geteuid() == 0


def find_dovecot():
    return shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin")


def find_postgres():
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
    return found[-1] and Path(found[-1]).parent


def free_port():
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, seconds=90):
    """What the condition gives once it is true. The limit only ends a hang."""
    until = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < until, f"still false after {seconds} s"
        time.sleep(0.05)
    return result


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def _public_folder():
    """Short, for the sockets in it, and open to the users that a server started by root becomes."""
    folder = Path(tempfile.mkdtemp(prefix="pbem-test-"))
    folder.chmod(0o755)
    return folder


class Dovecot:
    """Every address has a mailbox, whose password (and XOAUTH2 token) is `password`."""

    def __init__(self, password=PASSWORD):
        self.folder = _public_folder()
        self.password = password
        self.imap, self.imaps, self.lmtp = free_port(), free_port(), free_port()
        authority = trustme.CA()
        self.certificate = authority.issue_cert(HOST, "localhost")
        self.ca_file = self.folder / "ca.pem"
        authority.cert_pem.write_to_path(self.ca_file)
        self.certificate.private_key_and_cert_chain_pem.write_to_path(self.folder / "cert.pem")
        me, group = pwd.getpwuid(os.getuid()).pw_name, grp.getgrgid(os.getgid()).gr_name
        users = ("dovenull", "dovecot", "dovecot", "nobody", "nogroup") if IS_ROOT else (me, me, group, me, group)
        (self.folder / "mail").mkdir()
        shutil.chown(self.folder / "mail", *users[3:])
        escaped = password.encode().hex()
        settings = Path(__file__).with_name("dovecot.conf").read_text()
        for name, value in {**vars(self), "hex": escaped, **{f"user{n}": u for n, u in enumerate(users)}}.items():
            settings = settings.replace(f"<{name}>", str(value))
        (self.folder / "dovecot.conf").write_text(settings)
        self.start()

    def start(self):
        command = [find_dovecot(), "-F", "-c", self.folder / "dovecot.conf"]
        self.process = subprocess.Popen(command, start_new_session=True)
        eventually(lambda: _listens(self.imap) and _listens(self.lmtp))

    def stop(self):
        self.process.terminate()
        self.process.wait()
        with suppress(ProcessLookupError):  # its sessions outlive it
            os.killpg(self.process.pid, signal.SIGKILL)

    def close(self):
        with suppress(ProcessLookupError):  # an orderly stop takes a second
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def server_tls(self):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self.certificate.configure_cert(context)
        return context

    def deliver(self, address, mail, sender="someone@example.com"):
        data = mail if isinstance(mail, bytes) else mail.as_bytes(policy=mail.policy.clone(linesep="\r\n"))
        with smtplib.LMTP(HOST, self.lmtp, local_hostname="localhost") as lmtp:
            lmtp.sendmail(sender, [address], data)

    def client(self, address):
        client = imaplib.IMAP4(HOST, self.imap)
        client.login(address, self.password)
        return client

    def mail_of(self, address):
        with self.client(address) as client:
            count = int(client.select("INBOX", readonly=True)[1][0])
            fetched = client.fetch("1:*", "(BODY.PEEK[])")[1] if count else []
        return Sent(parse(item[1]) for item in fetched if isinstance(item, tuple))

    def settings(self, user, security="tls", port=None, login=None):
        port = port or (self.imaps if security == "tls" else self.imap)
        return (
            f'[imap]\nhost = "{HOST}"\nport = {port}\nsecurity = "{security}"\nuser = "{user}"\n'
            f'ca_file = "{self.ca_file}"\n' + (login or f"password = '{self.password}'") + "\n"
        )


class Postgres:
    def __init__(self):
        self.folder, self.port, programs = _public_folder(), free_port(), find_postgres()
        as_user = {"user": "postgres", "cwd": self.folder} if IS_ROOT else {}
        if IS_ROOT:
            shutil.chown(self.folder, "postgres")
        data = self.folder / "data"
        create = [programs / "initdb", "-D", data, "-U", "pbem", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run(create, check=True, capture_output=True, **as_user)
        serve = [programs / "postgres", "-D", data, "-h", HOST, "-p", str(self.port), "-k", "", "-F"]
        self.process = subprocess.Popen(serve, stderr=subprocess.DEVNULL, **as_user)
        ready = [programs / "pg_isready", "-q", "-h", HOST, "-p", str(self.port), "-U", "pbem"]
        eventually(lambda: subprocess.run(ready).returncode == 0)

    def execute(self, statement):
        import psycopg

        with psycopg.connect(f"postgresql://pbem@{HOST}:{self.port}/postgres", autocommit=True) as connection:
            connection.execute(statement)

    def new_database(self):
        name = f"test_{uuid.uuid4().hex}"
        self.execute(f"CREATE DATABASE {name}")
        return f"postgresql://pbem@{HOST}:{self.port}/{name}"

    def close(self):
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)


class Serve:
    """`pbem serve`, as installed."""

    def __init__(self, config, *flags, **options):
        self.log_file = config.with_name(f"daemon-{uuid.uuid4().hex[:6]}.log")
        self.log_file.touch()
        self.process = self._start(["--config", str(config), "serve", *flags], **options)

    def _start(self, arguments):
        with self.log_file.open("wb") as log:
            return subprocess.Popen([PBEM, *arguments], stderr=log)

    @property
    def log(self):
        return self.log_file.read_text()

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        if error[0]:
            print(self.log)


class QuickServe(Serve):
    """The same daemon, without the seconds that it and its workers spend on imports. `first` is called in it."""

    def _start(self, arguments, first=None):
        return Forked(arguments, self.log_file, first)
