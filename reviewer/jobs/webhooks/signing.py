"""A secret is derived and never stored, so a copy of the database cannot sign."""

import secrets
from base64 import b64encode
from datetime import datetime

import standardwebhooks
from django.utils.crypto import salted_hmac

from reviewer.jobs.models import Delivery, Webhook


def new_seed() -> str:
    return secrets.token_hex(32)


def secret_from(seed: str) -> str:
    key = salted_hmac("webhook secret", seed, algorithm="sha256").digest()
    return f"whsec_{b64encode(key).decode()}"


def signed_headers(webhook: Webhook, delivery: Delivery, now: datetime) -> dict[str, str]:
    seeds = [webhook.seed]
    if webhook.old_seed_until and now < webhook.old_seed_until:
        seeds.append(webhook.old_seed)
    signers = [standardwebhooks.Webhook(secret_from(seed)) for seed in seeds]
    return {
        "webhook-id": delivery.message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(
            signer.sign(delivery.message_id, now, delivery.body) for signer in signers
        ),
    }
