"""A private certificate authority for servers on loopback."""

import datetime
import ipaddress
import ssl
from dataclasses import dataclass
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import NameOID

PEM = serialization.Encoding.PEM
SYSTEM_BUNDLE = Path("/etc/ssl/certs/ca-certificates.crt")


@dataclass
class Pair:
    cert: Path
    key: Path
    serial: int
    expires: int  # In seconds since 1970.

    def server_context(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.cert, self.key)
        return context


def _name(text):
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, text)])


def _alternative_name(host):
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host)


class Authority:
    """Keeps its files in `directory`. Clients trust it through `file`.

    `bundle` has the system's authorities as well, and so costs as much to load as users' files.
    """

    def __init__(self, directory):
        self.directory = Path(directory)
        self.directory.mkdir(parents=True, exist_ok=True)
        self._key = ec.generate_private_key(ec.SECP256R1())
        self._name = _name(f"Test authority {x509.random_serial_number():x}")
        cert = self._sign(self._name, self._key, 30, x509.BasicConstraints(True, None))
        self.file = self.directory / "ca.pem"
        self.file.write_bytes(cert.public_bytes(PEM))
        self.bundle = self.directory / "bundle.pem"
        self.bundle.write_bytes(SYSTEM_BUNDLE.read_bytes() + self.file.read_bytes())

    def _sign(self, subject, key, days, extension):
        now = datetime.datetime.now(datetime.timezone.utc)
        return (
            x509.CertificateBuilder()
            .subject_name(subject)
            .issuer_name(self._name)
            .public_key(key.public_key())
            .serial_number(x509.random_serial_number())
            .not_valid_before(now - datetime.timedelta(days=30))
            .not_valid_after(now + datetime.timedelta(days=days))
            .add_extension(extension, critical=isinstance(extension, x509.BasicConstraints))
            .sign(self._key, hashes.SHA256())
        )

    def issue(self, hosts=("localhost", "127.0.0.1"), days=10):
        """A new certificate and its key. With negative `days` it has expired."""
        key = ec.generate_private_key(ec.SECP256R1())
        names = x509.SubjectAlternativeName(map(_alternative_name, hosts))
        cert = self._sign(_name(hosts[0]), key, days, names)
        stem = self.directory / f"{cert.serial_number:x}"
        expires = cert.not_valid_after.replace(tzinfo=datetime.timezone.utc).timestamp()
        pair = Pair(
            stem.with_suffix(".crt"), stem.with_suffix(".key"), cert.serial_number, int(expires)
        )
        pair.cert.write_bytes(cert.public_bytes(PEM))
        pair.key.write_bytes(
            key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        )
        return pair
