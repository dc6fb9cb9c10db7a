"""Time-based codes (RFC 6238), with the parameters that every authenticator app assumes."""

import base64
import secrets
from datetime import datetime

import qrcode
from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.utils.crypto import constant_time_compare, salted_hmac
from qrcode.image.svg import SvgPathFillImage

STEP_SECONDS = 30


def new_secret() -> str:
    """Encrypted, like every secret that this module takes, so it may be stored anywhere."""
    return _cipher().encrypt(secrets.token_bytes(20)).decode()


def step_of(code: str, *, secret: str, now: datetime) -> int | None:
    """The step that the code belongs to, allowing one step of drift either way."""
    try:
        generator = _generator(secret)
    except InvalidToken:  # The secret key has changed. Recovery codes still work.
        return None
    current = int(now.timestamp()) // STEP_SECONDS
    for step in (current + 1, current, current - 1):
        if constant_time_compare(generator.generate(step * STEP_SECONDS), code):
            return step
    return None


def typed_key(secret: str) -> str:
    return base64.b32encode(_cipher().decrypt(secret)).decode()


def qr_code(secret: str, *, account: str) -> str:
    address = _generator(secret).get_provisioning_uri(account, issuer="Claimdesk")
    return str(qrcode.make(address, image_factory=SvgPathFillImage).to_string(encoding="unicode"))


def _generator(secret: str) -> TOTP:
    return TOTP(_cipher().decrypt(secret), length=6, algorithm=SHA1(), time_step=STEP_SECONDS)


def _cipher() -> Fernet:
    key = salted_hmac("claimdesk.authenticator", "key", algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))
