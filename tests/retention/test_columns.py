"""Every column that can hold text is either purged, in its app's `purging.py`, or kept, here."""

from django.apps import apps
from django.db import models

from reviewer.ledger import registry

TEXT = (models.CharField, models.TextField, models.JSONField, models.BinaryField)

KEPT = {
    # Identifiers and labels that the sender or a librarian chose. The docs list them.
    "answers.Answer": "external_id model prompt_version",
    "answers.Source": "document_key",
    "spans.Document": "key title past_withdrawals",
    "evalset.Snapshot": "name hash",
    "evalset.Run": "label",
    # Codes, ids, offsets and numbers.
    "answers.Claim": "kind",
    "answers.Offer": "spans",
    "answers.Audience": "key",
    "answers.AnswerState": "outdated signed_decisions",
    "review.Decision": "shown",
    "review.Checkpoint": "holds outdated",
    "review.Assessment": "checker verdict",
    "review.Slot": "kind decided_by",
    "spans.Extraction": "error extractor pages_without_text ocr_pages",
    "spans.Span": "kind governing",
    "spans.Comparison": "alignment",
    "evalset.Bookmark": "library",
    "telemetry.Setup": "model prompt_version",
    "telemetry.Passage": "key",
    "telemetry.Observation": "kind label outcome reason",
    "telemetry.Total": "kind label outcome reason",
    "telemetry.Bookmark": "rules",
    "evalset.Unfinished": "error",
    "evalset.UnusedLine": "cause",
    "jobs.Job": "name arguments error",
    "jobs.Routine": "name",
    "jobs.Delivery": "body cause",
    # The record of who did what, and why.
    "review.SignOff": "name meaning method decisions",
    "answers.Purge": "reason",
    "retention.DocumentPurge": "reason",
    "retention.LegalHold": "reason",
    "retention.Lifting": "reason",
    "ledger.Event": "actor action salt facts_hash hash",
    "ledger.Head": "hash",
    "ledger.Tombstone": "seal",
    "ledger.Snapshot": "model settings",
    "ledger.Verification": "actor earlier_head head fault",
    # People and settings.
    "spans.Group": "name",
    "spans.Readership": "key",
    "accounts.Person": "password username roles sso_identity authenticator recovery_codes",
    "accounts.Assistant": "name risk_rules",
    "accounts.Token": "digest name",
    "accounts.SignInLink": "digest",
    "accounts.Confirmation": "method",
    "jobs.Webhook": "url seed old_seed",
}
# A purge deletes these rows by code of its own, in `reviewer.retention`.
DELETED = [
    "intake.Import",
    "intake.ImportedRow",
    "library.StagedFile",
    "spans.SearchEntry",
    "spans.TermCount",
]


def text_columns():
    for model in apps.get_models():
        if model.__module__.startswith(("spans.", "reviewer.", "evalset.")):
            for field in model._meta.fields:
                if isinstance(field, TEXT) and not field.choices:
                    yield model, field.name


def test_each_column_of_text_is_either_purged_or_kept():
    kept = {f"{label}.{name}" for label, names in KEPT.items() for name in names.split()}
    left = {
        f"{model._meta.label}.{name}"
        for model, name in text_columns()
        if model._meta.label not in DELETED
        if not (purged := registry.purgeables.get(model))
        or (purged.blanks and name not in purged.blanks)
    }
    assert not left - kept, "Declare these as purged, or list them as kept."
    assert not kept - left
