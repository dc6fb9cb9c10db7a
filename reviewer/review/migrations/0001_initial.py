import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import spans.facts


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("answers", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Assessment",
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
                    "batch",
                    models.UUIDField(
                        db_index=True, help_text="Those made together share an event."
                    ),
                ),
                ("checker", models.CharField(max_length=300)),
                ("threshold", models.FloatField()),
                ("verdict", models.CharField(max_length=20)),
                ("support", models.FloatField(null=True)),
                ("findings", models.JSONField(help_text="The fields of each `Pointer`.")),
                (
                    "answer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assessments",
                        to="answers.answer",
                    ),
                ),
                (
                    "claim",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assessment",
                        to="answers.claim",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Assignment",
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
                ("due_at", models.DateTimeField(null=True)),
                (
                    "answer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assignments",
                        to="answers.answer",
                    ),
                ),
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
            name="Decision",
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
                    "number",
                    models.PositiveIntegerField(
                        help_text="Its turn among the claim's; clocks may differ."
                    ),
                ),
                ("lease", models.UUIDField(unique=True)),
                (
                    "digest",
                    models.CharField(
                        help_text="Tells a repeat from a change of mind.", max_length=64
                    ),
                ),
                (
                    "lane",
                    models.CharField(
                        choices=[
                            ("new", "New claims"),
                            ("changed", "Source changed"),
                            ("escalated", "Escalated to the leads"),
                            ("sample", "Sample of low-risk answers"),
                            ("doubt", "Low-risk claims to look at"),
                            ("declined", "Sample of declined answers"),
                            ("chosen", "Low-risk claims that someone opened"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "shown",
                    models.JSONField(
                        help_text="The ranges and freshness of the evidence on screen."
                    ),
                ),
                ("leased_at", models.DateTimeField()),
                ("decided_at", models.DateTimeField()),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("accept", "accepted"),
                            ("reject", "rejected"),
                            ("not_a_claim", "marked as not a claim"),
                            ("escalate", "escalated"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("condition_omitted", "Omits a condition"),
                            ("contradicted", "Source says otherwise"),
                            ("not_in_source", "Not in the source"),
                            ("wrong_citation", "Right, but wrong citation"),
                            ("outdated_source", "Source is out of date"),
                            ("source_wrong", "Source itself is wrong"),
                            ("other", "Something else"),
                            ("answerable", "Declined, but answerable"),
                        ],
                        max_length=20,
                    ),
                ),
                ("correction", models.TextField(blank=True)),
                ("unanswerable", models.BooleanField(default=False)),
                ("failing_words", models.TextField(blank=True)),
                ("note", models.TextField(blank=True)),
                (
                    "replaces_evidence",
                    models.BooleanField(default=False, help_text="By what it attached, if any."),
                ),
                (
                    "answer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="answers.answer",
                    ),
                ),
                (
                    "carried_from",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="review.decision",
                    ),
                ),
                (
                    "claim",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to="answers.claim",
                    ),
                ),
                (
                    "reviewer",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LoosePassage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "mark",
                    models.BigIntegerField(
                        db_index=True, help_text="A hash of a few of its words."
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="answers.source",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Retirement",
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
                ("reason", models.TextField(blank=True)),
                (
                    "answer",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="retirement",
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
            name="RiskRaise",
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
                ("reason", models.TextField(blank=True)),
                (
                    "answer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="risk_raises",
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
            name="SignOff",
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
                ("name", models.CharField(help_text="The signer's, at the time.", max_length=150)),
                ("meaning", models.TextField()),
                (
                    "method",
                    models.CharField(
                        help_text="How the signer proved who they are.", max_length=40
                    ),
                ),
                ("decisions", models.JSONField(help_text="The ids of those that it binds.")),
                (
                    "answer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sign_offs",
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
            name="Skip",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                (
                    "claim",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="answers.claim",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Slot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "lane",
                    models.CharField(
                        choices=[
                            ("new", "New claims"),
                            ("changed", "Source changed"),
                            ("escalated", "Escalated to the leads"),
                            ("sample", "Sample of low-risk answers"),
                            ("doubt", "Low-risk claims to look at"),
                            ("declined", "Sample of declined answers"),
                            ("chosen", "Low-risk claims that someone opened"),
                        ],
                        max_length=10,
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                (
                    "decided_by",
                    models.JSONField(help_text="The claim's standing decisions, keyed by person."),
                ),
                ("is_doubted", models.BooleanField()),
                (
                    "turn",
                    models.DateTimeField(
                        help_text="When it is due. With no due time, far in the future."
                    ),
                ),
                ("lease", models.UUIDField(null=True)),
                ("leased_at", models.DateTimeField(null=True)),
                ("expires_at", models.DateTimeField(null=True)),
                (
                    "answer",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="slots",
                        to="answers.answer",
                    ),
                ),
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
                    "assistant",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.assistant",
                    ),
                ),
                (
                    "audience",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="answers.audience",
                    ),
                ),
                (
                    "claim",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="slots",
                        to="answers.claim",
                    ),
                ),
                (
                    "holder",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Undo",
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
                ("undone_at", models.DateTimeField(db_index=True)),
                (
                    "decision",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="undo",
                        to="review.decision",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        db_index=False,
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
            name="Checkpoint",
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
                ("number", models.PositiveIntegerField()),
                (
                    "batch",
                    models.UUIDField(
                        db_index=True, help_text="Those taken together share an event."
                    ),
                ),
                ("at", models.DateTimeField()),
                (
                    "held_since",
                    models.DateTimeField(help_text="Set when its release has stopped.", null=True),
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
                    "holds",
                    models.JSONField(help_text="Why it was not releasable. Empty if it was."),
                ),
                ("outdated", models.JSONField(help_text="Freshness, by citation.")),
                ("sign_off_id", models.UUIDField(null=True)),
                (
                    "answer",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="answers.answer",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("answer"), models.F("number"), name="checkpoint_turn"
                    )
                ],
            },
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(fields=["reviewer", "decided_at"], name="decisions_by_reviewer"),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(
                condition=models.Q(("verdict", "reject")), fields=["id"], name="rejections"
            ),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.UniqueConstraint(
                models.F("claim"), models.F("number"), name="decision_turn"
            ),
        ),
        migrations.AddConstraint(
            model_name="skip",
            constraint=models.UniqueConstraint(
                models.F("person"), models.F("day"), models.F("claim"), name="skipped_once"
            ),
        ),
        migrations.AddIndex(
            model_name="slot",
            index=models.Index(fields=["turn", "answer", "claim", "id"], name="whole_queue"),
        ),
        migrations.AddIndex(
            model_name="slot",
            index=models.Index(
                fields=["audience", "turn", "answer", "claim", "id"], name="queue_order"
            ),
        ),
        migrations.AddIndex(
            model_name="slot",
            index=models.Index(
                condition=models.Q(("is_doubted", True)),
                fields=["audience", "turn", "answer", "claim", "id"],
                name="doubted",
            ),
        ),
        migrations.AddIndex(
            model_name="slot",
            index=models.Index(fields=["assistant", "turn", "answer"], name="queue_by_assistant"),
        ),
        migrations.AddIndex(
            model_name="slot",
            index=models.Index(
                condition=models.Q(("decided_by", {}), _negated=True),
                fields=["audience"],
                name="begun",
            ),
        ),
        migrations.AddIndex(
            model_name="slot",
            index=models.Index(
                condition=models.Q(("holder__isnull", False)), fields=["holder"], name="held"
            ),
        ),
        migrations.AddIndex(
            model_name="slot",
            index=models.Index(
                condition=models.Q(("assignee__isnull", False)),
                fields=["assignee"],
                name="assigned",
            ),
        ),
        migrations.AddIndex(
            model_name="slot",
            index=models.Index(
                condition=models.Q(("lane", "new"), _negated=True),
                fields=["lane", "audience", "turn", "answer", "claim", "id"],
                name="side_lanes",
            ),
        ),
    ]
