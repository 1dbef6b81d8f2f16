import ssl
import subprocess
from datetime import UTC, datetime

import httpx
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from aime_appliance.web import certificates, names
from aime_appliance.web.certificates import PEM, Certificates
from tests.support import aime, running
from tests.web import rig

NAME = names.local_name()


def trusting(site, host):
    context = ssl.create_default_context(cadata=site.certificates.authority(host).decode())
    context.verify_flags |= ssl.VERIFY_X509_STRICT
    return rig.client(f"https://127.0.0.1:{site.https_port}", site.phones.add("test"), verify=context)


def verifies(folder, authority, certificate, *options):
    (folder / "authority").write_bytes(authority)
    command = ["openssl", "verify", "-purpose", "sslserver", "-CAfile", folder / "authority", *options]
    return subprocess.run(command, input=certificate.public_bytes(PEM), capture_output=True).returncode == 0


def test_the_box_is_trusted_by_its_name_and_by_whichever_address_is_called(lan, site):
    with trusting(site, NAME) as phone:
        by_name = {"headers": {"Host": NAME}, "extensions": {"sni_hostname": NAME}}
        assert phone.get("/api/items", **by_name).status_code == 200
        assert phone.get("/certificate.crt", **by_name).content == site.certificates.authority(NAME)
    for address in ("127.0.0.1", "127.0.0.2"):
        with trusting(site, address) as phone:
            reply = phone.get(f"https://{address}:{site.https_port}/certificate.crt")
            assert reply.content == site.certificates.authority(address)
    with trusting(site, NAME) as phone, pytest.raises(httpx.ConnectError, match="verify failed"):
        phone.get("/", extensions={"sni_hostname": "bank.example"})


def test_on_the_network_other_hosts_are_refused_and_the_cookie_is_secure(lan, site):
    with trusting(site, "127.0.0.1") as phone:
        for host in ("evil.example", f"{NAME}.evil.example", "other.local", "192.0.2.1"):
            assert phone.get("/pair", headers={"Host": host}).status_code == 403
        assert phone.get("/pair", headers={"Host": NAME.replace(".local", "-2.local")}).status_code == 200
        cookie = phone.post("/api/pair", json={"code": site.invite().code}).headers["Set-Cookie"]
        assert cookie.startswith("__Host-")
        assert cookie.endswith("; Secure")


def test_the_certificate_meets_apples_rules(tmp_path):
    """support.apple.com/103769. The limit of 398 days holds only under the authorities that Apple ships."""
    Certificates(tmp_path).context(NAME)
    own = x509.load_pem_x509_certificates((tmp_path / f"{NAME}.pem").read_bytes())[0]
    start, end, extension = (
        own.not_valid_before_utc,
        own.not_valid_after_utc,
        own.extensions.get_extension_for_class,
    )
    assert start < datetime(2019, 7, 1, tzinfo=UTC) or (end - start).days <= 825
    assert own.signature_hash_algorithm.name == "sha256"
    assert x509.DNSName(NAME) in extension(x509.SubjectAlternativeName).value
    assert x509.ExtendedKeyUsageOID.SERVER_AUTH in extension(x509.ExtendedKeyUsage).value


def test_the_certificate_lasts_and_needs_no_right_clock(tmp_path):
    authority = Certificates(tmp_path).authority(NAME)
    assert Certificates(tmp_path).authority(NAME) == authority
    stored = tmp_path / f"{NAME}.pem"
    assert stored.stat().st_mode & 0o777 == 0o600
    own = x509.load_pem_x509_certificates(stored.read_bytes())[0]
    for year in (2001, 2027, 2098):
        moment = str(int(datetime(year, 1, 1, tzinfo=UTC).timestamp()))
        assert verifies(tmp_path, authority, own, "-attime", moment, "-verify_hostname", NAME)
    stored.write_bytes(b"")
    assert Certificates(tmp_path).authority(NAME).startswith(b"-----BEGIN CERTIFICATE")


@pytest.mark.parametrize("host", [NAME, "10.42.0.1"])
def test_the_authority_has_no_key_and_even_with_one_vouches_for_no_other_site(tmp_path, monkeypatch, host):
    signer, key = keys = [ec.generate_private_key(ec.SECP256R1()) for _ in range(2)]
    monkeypatch.setattr(certificates.ec, "generate_private_key", lambda _: keys.pop(0))
    authority = Certificates(tmp_path).authority(host)
    (stored,) = [path.read_bytes() for path in tmp_path.iterdir()]
    assert stored.count(b"BEGIN PRIVATE KEY") == 1
    assert serialization.load_pem_private_key(stored, None).public_key() == key.public_key()

    def vouches_for(name):
        issuer = x509.load_pem_x509_certificate(authority).subject
        forged = x509.CertificateBuilder(
            issuer, certificates._subject("x"), key.public_key(), 1, certificates.FROM, certificates.UNTIL
        ).add_extension(x509.SubjectAlternativeName([name]), False)
        return verifies(tmp_path, authority, forged.sign(signer, hashes.SHA256()))

    assert vouches_for(x509.DNSName(NAME))
    assert not any(vouches_for(x509.DNSName(name)) for name in ("bank.example", "printer.local", f"x{NAME}"))
    for address in ("10.42.0.2", "192.168.1.1", "::1"):
        assert not vouches_for(x509.IPAddress(certificates.ip_network(address).network_address))


def test_the_command_prints_a_qr_code_and_links_that_pair(lan):
    assert "the web service is not running" in aime("pair").stderr
    with running("web"):
        printed = aime("pair").stdout
        by_name, *_, local = [word for word in printed.split() if "/pair#" in word]
        assert "█" in printed
        assert by_name.startswith(f"https://{NAME}:")
        with rig.client(local.partition("/pair")[0]) as browser:
            assert browser.post("/api/pair", json={"code": by_name}).status_code == 200


def test_the_link_follows_a_name_that_avahi_had_to_change(settings, tmp_path, monkeypatch):
    changed = NAME.replace(".local", "-2.local")
    (tmp_path / "busctl").write_text(f"#!/bin/sh\necho 's \"{changed}\"'\n")
    (tmp_path / "busctl").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert names.published_name(settings) == NAME
    monkeypatch.setattr(names.config, "BOX_HOME", tmp_path / "home")
    assert names.published_name(settings) == changed
