"""Web Push: one encrypted and signed message to a browser's push service. Its libraries load at first use."""

import logging
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from enum import Enum, auto
from http import HTTPStatus
from typing import Any

from daywise.programme import DaywiseError
from daywise.service.reminding.messages import UnknownPushService, UnusablePushKeys
from daywise.store.attendees.subscriptions import Device

KNOWN_SERVICES = re.compile(
    r"https://("
    r"fcm\.googleapis\.com"  # Chrome, and most browsers that build on it
    r"|updates\.push\.services\.mozilla\.com"
    r"|[a-z0-9-]+\.push\.apple\.com"
    r"|[a-z0-9-]+\.notify\.windows\.com"  # Edge
    r")/[!-~]*"
)
"""Anyone can subscribe, so any other address would let them aim the server's requests."""
AUTH_BYTES = 16
TIMEOUT_SECONDS = 10
log = logging.getLogger(__name__)


class Delivery(Enum):
    """`DONE` includes every failure after which the message may have arrived, or never will."""

    DONE = auto()
    TRY_LATER = auto()
    UNSUBSCRIBED = auto()


def check(device: Device) -> None:
    """Raises DaywiseError unless messages can and may be sent to it."""
    from cryptography.hazmat.primitives.asymmetric.ec import SECP256R1, EllipticCurvePublicKey

    if not KNOWN_SERVICES.fullmatch(device.endpoint):
        raise DaywiseError(UnknownPushService())
    try:
        EllipticCurvePublicKey.from_encoded_point(SECP256R1(), _decode(device.p256dh))
        usable = len(_decode(device.auth)) == AUTH_BYTES
    except ValueError:
        usable = False
    if not usable:
        raise DaywiseError(UnusablePushKeys())


def public_key(secret: bytes) -> str:
    """As a browser's `applicationServerKey`."""
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    point = _signer(secret).public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_b64encode(point).decode().rstrip("=")


def send(device: Device, content: str, secret: bytes, seconds: int) -> Delivery:
    """The service keeps the message for so many `seconds` while the device is offline."""
    import requests
    from pywebpush import WebPushException, webpush
    from urllib3.exceptions import MaxRetryError

    if not KNOWN_SERVICES.fullmatch(device.endpoint):  # It may have come from a backup.
        return Delivery.UNSUBSCRIBED
    try:
        with requests.Session() as session:
            session.max_redirects = 0
            webpush(
                {"endpoint": device.endpoint, "keys": {"p256dh": device.p256dh, "auth": device.auth}},
                content,
                vapid_private_key=_signer(secret),
                vapid_claims={"sub": device.contact},
                ttl=seconds,
                headers={"Urgency": "high"},  # or a phone that saves power holds it back
                timeout=TIMEOUT_SECONDS,
                requests_session=session,
            )
    except WebPushException as error:
        return _refused(0 if error.response is None else error.response.status_code)
    except requests.RequestException as error:
        # Only its kind, since its text holds the device's address.
        log.warning("A push service did not answer: %s.", type(error).__name__)
        never_connected = any(isinstance(cause, MaxRetryError) for cause in error.args)
        return Delivery.TRY_LATER if never_connected else Delivery.DONE
    return Delivery.DONE


def _refused(status: int) -> Delivery:
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        return Delivery.UNSUBSCRIBED
    log.warning("A push service refused a reminder with status %d.", status)
    is_busy = status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)
    return Delivery.TRY_LATER if is_busy else Delivery.DONE


def _signer(secret: bytes) -> Any:
    from py_vapid import Vapid

    signer = Vapid.from_raw(urlsafe_b64encode(secret))
    signer.conf["no-strict"] = True  # Its check of the contact refuses a host name without a dot.
    return signer


def _decode(text: str) -> bytes:
    return urlsafe_b64decode(text + "==")
