"""A certificate for each name and address of the box, made when it is first needed and then kept.

Phones trust only authorities, so each certificate has one. It can vouch for no other site: its key signs that
one certificate and is never stored, and its name constraints admit nothing else.
"""

import ssl
import threading
from contextlib import suppress
from datetime import UTC, datetime
from ipaddress import IPv4Address, ip_network
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from aime_appliance import files
from aime_appliance.web import names

# No clock is asked, as it may be wrong. Apple's limit of 825 days holds only for a start after 1 July 2019.
FROM, UNTIL = datetime(2000, 1, 1, tzinfo=UTC), datetime(2099, 12, 31, tzinfo=UTC)
PEM = serialization.Encoding.PEM
KEY_USES = (
    "digital_signature content_commitment key_encipherment data_encipherment key_agreement "
    "key_cert_sign crl_sign encipher_only decipher_only"
)


class Certificates:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._contexts: dict[str, ssl.SSLContext] = {}

    def context(self, host: str) -> ssl.SSLContext:
        """For one of the box's own names or addresses."""
        with self._lock:
            if host not in self._contexts:
                self._contexts[host] = self._loaded(host)
            return self._contexts[host]

    def authority(self, host: str) -> bytes:
        """What a phone installs to trust that host."""
        self.context(host)
        return x509.load_pem_x509_certificates(self._path(host).read_bytes())[-1].public_bytes(PEM)

    def _loaded(self, host: str) -> ssl.SSLContext:
        context, path = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), self._path(host)
        context.sni_callback = self._choose_by_name
        try:
            context.load_cert_chain(path)
        except OSError:
            with files.replacing(path) as draft:
                draft.touch(0o600)
                draft.write_bytes(_issued(host))
            context.load_cert_chain(path)
        return context

    def _choose_by_name(self, connection: ssl.SSLSocket | ssl.SSLObject, name: str | None, _: object) -> None:
        if name and names.is_own(name := name.lower()):
            connection.context = self.context(name)

    def _path(self, host: str) -> Path:
        return self._folder / f"{host}.pem"


def _issued(host: str) -> bytes:
    """The key, the certificate and its authority's. One for an address covers the name too."""
    name, address = host, None
    with suppress(ValueError):
        name, address = names.local_name(), IPv4Address(host)
    covered = [x509.DNSName(name), *([x509.IPAddress(address)] if address else [])]
    # A kind of name that the constraints leave out is not limited, so there is always an address.
    permitted = [x509.DNSName(name), x509.IPAddress(ip_network(address or "0.0.0.0"))]
    signer, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    issuer = _subject(f"Aime on {host}"[:64])

    def begun(subject: x509.Name, holder: ec.EllipticCurvePrivateKey, use: str) -> x509.CertificateBuilder:
        public = holder.public_key()
        return (
            x509.CertificateBuilder(issuer, subject, public, x509.random_serial_number(), FROM, UNTIL)
            .add_extension(x509.KeyUsage(**{each: each == use for each in KEY_USES.split()}), True)
            .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), False)
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(public), False)
            .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()), False)
        )

    authority = (
        begun(issuer, signer, "key_cert_sign")
        .add_extension(x509.BasicConstraints(ca=True, path_length=0), True)
        .add_extension(x509.NameConstraints(permitted, None), True)
    )
    own = (
        begun(_subject(name[:64]), key, "digital_signature")
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), True)
        .add_extension(x509.SubjectAlternativeName(covered), False)
    )
    secret = key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret + b"".join(
        each.sign(signer, hashes.SHA256()).public_bytes(PEM) for each in (own, authority)
    )


def _subject(name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])
