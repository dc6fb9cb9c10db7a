import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import spans.facts


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("arguments", models.JSONField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "due_at",
                    models.DateTimeField(db_index=True, help_text="Null: given up on.", null=True),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                (
                    "failures",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="The rest were interrupted."
                    ),
                ),
                (
                    "is_running",
                    models.BooleanField(default=False, help_text="Or was, when its worker died."),
                ),
                ("error", models.CharField(blank=True, max_length=200)),
            ],
        ),
        migrations.CreateModel(
            name="Pulse",
            fields=[
                (
                    "part",
                    models.CharField(
                        choices=[
                            ("worker", "Worker"),
                            ("scheduler", "Scheduler"),
                            ("redis", "Redis"),
                        ],
                        max_length=10,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Routine",
            fields=[
                ("name", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("started_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.CharField(max_length=2000)),
                (
                    "assistant_id",
                    models.BigIntegerField(help_text="Null: every assistant.", null=True),
                ),
                ("is_enabled", models.BooleanField(default=True)),
                ("is_removed", models.BooleanField(default=False)),
                (
                    "seed",
                    models.CharField(
                        help_text="With the secret key, it gives the secret.", max_length=64
                    ),
                ),
                ("old_seed", models.CharField(blank=True, max_length=64)),
                ("old_seed_until", models.DateTimeField(null=True)),
                (
                    "is_gone",
                    models.BooleanField(default=False, help_text="The receiver replied 410."),
                ),
                (
                    "taken_until",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="One sender at a time."
                    ),
                ),
                ("resting_until", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.UUIDField(default=spans.facts.new_id, primary_key=True, serialize=False),
                ),
                ("body", models.TextField(help_text="JSON, exactly as it is signed and sent.")),
                ("created_at", models.DateTimeField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("delivered", "Delivered"),
                            ("failed", "Failed"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("due_at", models.DateTimeField(help_text="Null unless it is waiting.", null=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("attempted_at", models.DateTimeField(null=True)),
                (
                    "cause",
                    models.CharField(blank=True, help_text="In plain words.", max_length=500),
                ),
                (
                    "webhook",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="jobs.webhook",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["webhook", "status", "id"], name="delivery_by_status"),
                    models.Index(fields=["webhook", "id"], name="delivery_log"),
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)),
                        fields=["webhook", "due_at", "id"],
                        name="delivery_due",
                    ),
                ],
            },
        ),
    ]
