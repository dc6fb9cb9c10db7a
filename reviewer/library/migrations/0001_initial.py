import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("spans", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="StagedFile",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("filename", models.CharField(max_length=255)),
                ("folder", models.CharField(blank=True, max_length=200)),
                ("sha256", models.CharField(max_length=64)),
                ("size", models.PositiveIntegerField()),
                ("staged_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("reading", "Reading"),
                            ("ready", "Ready"),
                            ("failed", "Failed"),
                            ("published", "Published"),
                        ],
                        default="reading",
                        max_length=10,
                    ),
                ),
                (
                    "error",
                    models.TextField(
                        blank=True, help_text="Why it was not read, or not published."
                    ),
                ),
                ("title", models.CharField(blank=True, max_length=300)),
                ("opening", models.TextField(blank=True)),
                ("pages", models.PositiveIntegerField(null=True)),
                ("pages_without_text", models.JSONField(default=list)),
                ("ocr_pages", models.JSONField(default=list)),
                ("encoding_was_guessed", models.BooleanField(default=False)),
                ("sketch", models.JSONField(null=True)),
                (
                    "like_versions",
                    models.JSONField(default=dict, help_text="Wording shared, by version."),
                ),
                (
                    "like_files",
                    models.JSONField(default=dict, help_text="Wording shared, by staged file."),
                ),
                (
                    "choice",
                    models.CharField(
                        blank=True, choices=[("new", "New"), ("version", "Version")], max_length=10
                    ),
                ),
                ("chosen_key", models.CharField(blank=True, max_length=200)),
                ("chosen_title", models.CharField(blank=True, max_length=300)),
                (
                    "meant_for",
                    models.JSONField(default=list, help_text="Groups for which it was refused."),
                ),
                ("effective_from", models.DateTimeField(null=True)),
                ("published_at", models.DateTimeField(null=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="spans.version",
                    ),
                ),
            ],
        ),
    ]
