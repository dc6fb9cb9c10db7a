import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("answers", "0001_initial"),
        ("spans", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Bookmark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("event", models.BigIntegerField(default=0)),
                (
                    "rules",
                    models.CharField(
                        help_text="Under others, all is observed again.", max_length=100
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Unobserved",
            fields=[
                ("answer_id", models.UUIDField(primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="Passage",
            fields=[
                ("key", models.CharField(max_length=16, primary_key=True, serialize=False)),
                (
                    "span",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="spans.span",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Setup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("model", models.CharField(max_length=200)),
                ("prompt_version", models.CharField(max_length=200)),
                (
                    "assistant",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="accounts.assistant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Observation",
            fields=[
                (
                    "measure",
                    models.CharField(
                        choices=[
                            ("answer", "Answers"),
                            ("claim", "Claims"),
                            ("violation", "Claims that failed the gate"),
                            ("decline", "Declined answers that were reviewed"),
                            ("review", "Claims at their first review"),
                            ("passage", "Claims at their first review, by what they cite"),
                            ("wait", "Claims, by the time to their first review"),
                            ("vote", "Votes at first reviews"),
                            ("quick", "Very quick accepts"),
                            ("doubted", "Accepts that the checker doubted"),
                            ("overruled", "Accepts that a lead overruled"),
                            ("pair", "Claims that two people reviewed blind"),
                            ("check", "Claims that both the checker and a reviewer judged"),
                            ("queue", "Claims waiting for review"),
                            ("stale", "Stale approvals"),
                        ],
                        max_length=10,
                    ),
                ),
                ("week", models.DateField(help_text="Its Monday.")),
                ("kind", models.CharField(max_length=20)),
                ("label", models.CharField(max_length=300)),
                ("outcome", models.CharField(max_length=20)),
                ("reason", models.CharField(max_length=20)),
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("claim_id", models.UUIDField(null=True)),
                (
                    "at",
                    models.DateTimeField(
                        help_text="When it was answered or, for the queue, began to wait."
                    ),
                ),
                ("day", models.DateField()),
                ("document", models.BigIntegerField(null=True)),
                (
                    "answer",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="answers.answer",
                    ),
                ),
                (
                    "audience",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="answers.audience",
                    ),
                ),
                (
                    "setup",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="telemetry.setup",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Total",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "measure",
                    models.CharField(
                        choices=[
                            ("answer", "Answers"),
                            ("claim", "Claims"),
                            ("violation", "Claims that failed the gate"),
                            ("decline", "Declined answers that were reviewed"),
                            ("review", "Claims at their first review"),
                            ("passage", "Claims at their first review, by what they cite"),
                            ("wait", "Claims, by the time to their first review"),
                            ("vote", "Votes at first reviews"),
                            ("quick", "Very quick accepts"),
                            ("doubted", "Accepts that the checker doubted"),
                            ("overruled", "Accepts that a lead overruled"),
                            ("pair", "Claims that two people reviewed blind"),
                            ("check", "Claims that both the checker and a reviewer judged"),
                            ("queue", "Claims waiting for review"),
                            ("stale", "Stale approvals"),
                        ],
                        max_length=10,
                    ),
                ),
                ("week", models.DateField(help_text="Its Monday.")),
                ("kind", models.CharField(max_length=20)),
                ("label", models.CharField(max_length=300)),
                ("outcome", models.CharField(max_length=20)),
                ("reason", models.CharField(max_length=20)),
                ("count", models.IntegerField()),
                (
                    "person",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "setup",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="telemetry.setup",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Coverage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "audience",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="coverage",
                        to="answers.audience",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("audience"), models.F("person"), name="covered_once"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="setup",
            constraint=models.UniqueConstraint(
                models.F("assistant"),
                models.F("model"),
                models.F("prompt_version"),
                name="setup_once",
            ),
        ),
        migrations.AddIndex(
            model_name="observation",
            index=models.Index(
                condition=models.Q(("measure", "passage"), ("outcome", "rejected")),
                fields=["at", "audience", "setup", "label", "document"],
                name="rejected_passages",
            ),
        ),
        migrations.AddIndex(
            model_name="observation",
            index=models.Index(
                condition=models.Q(("measure", "passage")),
                fields=["label", "outcome", "reason", "at", "audience", "setup"],
                name="observed_passages",
            ),
        ),
        migrations.AddIndex(
            model_name="observation",
            index=models.Index(
                condition=models.Q(("document__isnull", False)),
                fields=["document", "measure", "outcome", "reason", "at", "audience", "setup"],
                name="observed_documents",
            ),
        ),
        migrations.AddIndex(
            model_name="observation",
            index=models.Index(fields=["measure", "day"], name="observed_days"),
        ),
        migrations.AddIndex(
            model_name="observation",
            index=models.Index(
                fields=[
                    "measure",
                    "id",
                    "audience",
                    "setup",
                    "day",
                    "at",
                    "kind",
                    "label",
                    "outcome",
                    "reason",
                ],
                name="observed_in_order",
            ),
        ),
        migrations.AddConstraint(
            model_name="total",
            constraint=models.UniqueConstraint(
                models.F("person"),
                models.F("measure"),
                models.F("week"),
                models.F("setup"),
                models.F("kind"),
                models.F("label"),
                models.F("outcome"),
                models.F("reason"),
                name="totalled_once",
            ),
        ),
    ]
