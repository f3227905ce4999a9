"""TLS certificates for servers on loopback."""

from tests.services.support.service import LOOPBACK, run_tool


class Certificates:
    """A new authority, and a certificate from it that names 127.0.0.1 alone."""

    def __init__(self, folder):
        folder.mkdir(exist_ok=True)
        self.authority, self.certificate, self.key = (folder / f for f in ("ca.pem", "cert.pem", "key.pem"))
        new = ("openssl", "req", "-x509", "-newkey", "rsa:2048", "-noenc", "-days", 2)
        run_tool(*new, "-subj", "/CN=Test authority", "-keyout", "ca.key", "-out", "ca.pem", cwd=folder)
        run_tool(
            *(*new, "-subj", f"/CN={LOOPBACK}", "-keyout", "key.pem", "-out", "cert.pem"),
            *("-CA", "ca.pem", "-CAkey", "ca.key", "-addext", f"subjectAltName=IP:{LOOPBACK}"),
            *("-addext", "basicConstraints=CA:FALSE"),
            cwd=folder,
        )
