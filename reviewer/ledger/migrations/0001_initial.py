from django.db import migrations, models

import spans.facts


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Head",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.BigIntegerField(default=0)),
                (
                    "hash",
                    models.CharField(
                        default="0000000000000000000000000000000000000000000000000000000000000000",
                        max_length=64,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tombstone",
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
                (
                    "event",
                    models.BigIntegerField(db_index=True, help_text="The one that wrote the row."),
                ),
                ("seal", models.CharField(max_length=64)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("number", models.BigIntegerField(primary_key=True, serialize=False)),
                ("at", models.DateTimeField()),
                ("actor", models.CharField(max_length=40)),
                ("action", models.CharField(max_length=40)),
                ("subject", models.UUIDField(db_index=True)),
                (
                    "salt",
                    models.CharField(
                        help_text="Only its hash, once all its text is purged.", max_length=64
                    ),
                ),
                ("facts_hash", models.CharField(max_length=64)),
                ("hash", models.CharField(max_length=64)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["actor", "number"], name="events_by_actor"),
                    models.Index(fields=["action", "number"], name="events_by_action"),
                    models.Index(fields=["at", "number"], name="events_by_time"),
                    models.Index(fields=["hash"], name="events_by_hash"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Snapshot",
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
                ("model", models.CharField(max_length=40)),
                ("row", models.BigIntegerField()),
                ("settings", models.JSONField()),
            ],
            options={
                "indexes": [models.Index(fields=["model", "row"], name="snapshots_by_row")],
            },
        ),
        migrations.CreateModel(
            name="Verification",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("actor", models.CharField(max_length=40)),
                ("earlier_head", models.CharField(blank=True, max_length=64)),
                ("job_id", models.BigIntegerField(null=True)),
                ("started_at", models.DateTimeField()),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "result",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("intact", "Intact"),
                            ("altered", "Altered"),
                            ("stopped", "Stopped"),
                        ],
                        default="running",
                        max_length=10,
                    ),
                ),
                (
                    "events",
                    models.BigIntegerField(
                        help_text="To check or, once intact, the head's number."
                    ),
                ),
                ("head", models.CharField(blank=True, max_length=64)),
                ("fault", models.TextField(blank=True, help_text="It may name any document.")),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("result"),
                        condition=models.Q(("result", "running")),
                        name="one_verification",
                    )
                ],
            },
        ),
    ]
