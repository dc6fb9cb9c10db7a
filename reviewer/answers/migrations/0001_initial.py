import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import spans.facts


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("spans", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=spans.facts.new_id,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("external_id", models.CharField(max_length=200, null=True)),
                (
                    "digest",
                    models.CharField(help_text="Tells a repeat from a conflict.", max_length=64),
                ),
                ("question", models.TextField()),
                ("prose", models.TextField(blank=True)),
                ("unknowns", models.JSONField()),
                ("suggestions", models.JSONField()),
                ("requester_id", models.CharField(blank=True, max_length=200)),
                (
                    "requester_key",
                    models.TextField(blank=True, help_text="Its id in lower case, to look it up."),
                ),
                ("requester_groups", models.JSONField()),
                ("answered_at", models.DateTimeField()),
                ("received_at", models.DateTimeField()),
                ("model", models.CharField(blank=True, max_length=200)),
                ("prompt_version", models.CharField(blank=True, max_length=200)),
                ("metadata", models.TextField()),
                (
                    "mode",
                    models.CharField(
                        choices=[("enforce", "Enforce"), ("observe", "Observe")], max_length=10
                    ),
                ),
                (
                    "risk",
                    models.CharField(
                        choices=[
                            ("low", "Low risk"),
                            ("standard", "Standard risk"),
                            ("high", "High risk"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "risk_reason",
                    models.TextField(blank=True, help_text="Why it is above the assistant's."),
                ),
                ("passed_gate", models.BooleanField()),
                ("is_declined", models.BooleanField()),
                (
                    "is_sampled",
                    models.BooleanField(help_text="Drawn for a review that it did not need."),
                ),
                (
                    "assistant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.assistant",
                    ),
                ),
                (
                    "corrects",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="correction",
                        to="answers.answer",
                    ),
                ),
                (
                    "issued_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "reviewers",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="spans.group",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=spans.facts.new_id,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("text", models.TextField()),
                ("kind", models.CharField(max_length=20)),
                ("is_uncited", models.BooleanField()),
                (
                    "answer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="claims",
                        to="answers.answer",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Audience",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64, unique=True)),
                ("readerships", models.ManyToManyField(related_name="+", to="spans.readership")),
            ],
        ),
        migrations.CreateModel(
            name="ClaimState",
            fields=[
                (
                    "claim",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="standing",
                        serialize=False,
                        to="answers.claim",
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting for review"),
                            ("accepted", "Accepted"),
                            ("rejected", "Rejected"),
                            ("not_a_claim", "Not a claim"),
                            ("escalated", "With the leads"),
                            ("stale", "Source changed"),
                            ("blocked", "Blocked"),
                            ("unreviewed", "Not reviewed"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "decision_id",
                    models.UUIDField(help_text="The decision that settled it, or had.", null=True),
                ),
                (
                    "basis_id",
                    models.UUIDField(
                        help_text="The decision whose evidence it stands on.", null=True
                    ),
                ),
                (
                    "is_doubted",
                    models.BooleanField(default=False, help_text="By the support checker."),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Offer",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=spans.facts.new_id,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("spans", models.JSONField(help_text="Their ids, in a list for each passage.")),
                (
                    "answer",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="offer",
                        to="answers.answer",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Purge",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=spans.facts.new_id,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("at", models.DateTimeField()),
                ("reason", models.TextField()),
                (
                    "answer",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="purge",
                        to="answers.answer",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=spans.facts.new_id,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("label", models.CharField(max_length=200)),
                ("title", models.TextField(blank=True)),
                ("url", models.TextField(blank=True)),
                ("text", models.TextField(blank=True)),
                ("document_key", models.CharField(blank=True, max_length=200)),
                ("version_number", models.PositiveIntegerField(null=True)),
                (
                    "answer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sources",
                        to="answers.answer",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Citation",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=spans.facts.new_id,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "decision_id",
                    models.UUIDField(help_text="Set when a reviewer attached it.", null=True),
                ),
                (
                    "replaces_id",
                    models.UUIDField(help_text="One whose passage was matched later.", null=True),
                ),
                ("url", models.TextField(blank=True)),
                ("start", models.PositiveIntegerField(null=True)),
                ("end", models.PositiveIntegerField(null=True)),
                (
                    "quote",
                    models.TextField(
                        blank=True, help_text="The exact slice; if not found, as it was sent."
                    ),
                ),
                ("page", models.PositiveIntegerField(null=True)),
                (
                    "precision",
                    models.CharField(
                        choices=[("span", "Span"), ("chunk", "Chunk"), ("document", "Document")],
                        default="document",
                        max_length=10,
                    ),
                ),
                (
                    "other_places",
                    models.PositiveIntegerField(
                        default=0, help_text="With a passage's very words."
                    ),
                ),
                (
                    "violation",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("no_support", "No evidence cited"),
                            ("imprecise_citation", "No passage named"),
                            ("unknown_source", "Unknown source"),
                            ("not_entitled", "Asker may not read the source"),
                            ("quote_mismatch", "Quote not in the source"),
                            ("ambiguous_quote", "Quote is ambiguous"),
                            ("source_changed", "Source had changed"),
                        ],
                        max_length=20,
                    ),
                ),
                ("detail", models.TextField(blank=True)),
                (
                    "answer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="citations",
                        to="answers.answer",
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="spans.document",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="spans.version",
                    ),
                ),
                (
                    "claim",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="citations",
                        to="answers.claim",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="answers.source",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AnswerState",
            fields=[
                (
                    "answer",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="state",
                        serialize=False,
                        to="answers.answer",
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("retired", "Retired"),
                            ("blocked", "Blocked"),
                            ("declined", "Declined"),
                            ("rejected", "Rejected"),
                            ("stale", "Source changed"),
                            ("in_review", "In review"),
                            ("awaiting_signoff", "Awaiting sign-off"),
                            ("approved", "Approved"),
                            ("unreviewed", "Not reviewed"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "risk",
                    models.CharField(
                        choices=[
                            ("low", "Low risk"),
                            ("standard", "Standard risk"),
                            ("high", "High risk"),
                        ],
                        help_text="With any later raise.",
                        max_length=10,
                    ),
                ),
                ("is_retired", models.BooleanField(default=False)),
                ("replaced_by_id", models.UUIDField(null=True)),
                ("checkpoints", models.PositiveIntegerField(default=0)),
                ("outdated", models.JSONField(default=dict, help_text="Freshness, by citation.")),
                ("is_released", models.BooleanField(default=False)),
                ("sign_off_id", models.UUIDField(null=True)),
                ("signed_decisions", models.JSONField(null=True)),
                ("is_open", models.BooleanField(default=False)),
                ("due_at", models.DateTimeField(null=True)),
                (
                    "assignee",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "audience",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="answers.audience",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(fields=["requester_key", "id"], name="answers_by_requester"),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(
                models.F("assistant"), models.F("external_id"), name="external_id"
            ),
        ),
        migrations.AddIndex(
            model_name="citation",
            index=models.Index(
                condition=models.Q(("decision_id__isnull", False)),
                fields=["decision_id"],
                name="attached",
            ),
        ),
        migrations.AddIndex(
            model_name="citation",
            index=models.Index(
                fields=[
                    "document",
                    "answer",
                    "claim",
                    "version",
                    "start",
                    "end",
                    "decision_id",
                    "violation",
                ],
                name="citing",
            ),
        ),
        migrations.AddConstraint(
            model_name="citation",
            constraint=models.UniqueConstraint(
                models.F("replaces_id"),
                condition=models.Q(("replaces_id__isnull", False)),
                name="matched_once",
            ),
        ),
        migrations.AddIndex(
            model_name="answerstate",
            index=models.Index(fields=["status", "answer"], name="answers_by_status"),
        ),
    ]
