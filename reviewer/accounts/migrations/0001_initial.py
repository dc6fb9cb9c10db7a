import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("spans", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="SignInPolicy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("require_code", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Person",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                ("username", models.CharField(max_length=150, unique=True)),
                ("roles", models.JSONField(default=list)),
                ("is_active", models.BooleanField(default=True)),
                (
                    "sso_identity",
                    models.TextField(default="", help_text="The provider's issuer and subject."),
                ),
                ("password_set_at", models.DateTimeField(null=True)),
                (
                    "recovered_at",
                    models.DateTimeField(help_text="When an admin's link reset access.", null=True),
                ),
                (
                    "sign_outs",
                    models.PositiveIntegerField(
                        default=0, help_text="Raising it ends every session."
                    ),
                ),
                (
                    "authenticator",
                    models.TextField(default="", help_text="The encrypted TOTP secret."),
                ),
                (
                    "recovery_codes",
                    models.JSONField(default=list, help_text="Hashes of the unused ones."),
                ),
                (
                    "last_code_step",
                    models.BigIntegerField(default=0, help_text="No code works twice."),
                ),
                ("groups", models.ManyToManyField(related_name="+", to="spans.group")),
            ],
        ),
        migrations.CreateModel(
            name="AddedGroup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "group",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="spans.group",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Assistant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=150, unique=True)),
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
                    "risk_rules",
                    models.JSONField(
                        default=list, help_text="Each raises the risk of some answers."
                    ),
                ),
                (
                    "sample_percent",
                    models.PositiveSmallIntegerField(
                        default=10,
                        help_text="Of its low-risk and its declined answers, how many are reviewed.",
                    ),
                ),
                (
                    "review_hours",
                    models.PositiveIntegerField(help_text="Until a review is due.", null=True),
                ),
                (
                    "lifetime_days",
                    models.PositiveIntegerField(help_text="Until an answer is retired.", null=True),
                ),
                (
                    "retention_days",
                    models.PositiveIntegerField(help_text="Until it is purged.", null=True),
                ),
                (
                    "open_to_asking",
                    models.BooleanField(default=False, help_text="By people, on the Ask page."),
                ),
                (
                    "declines",
                    models.CharField(
                        choices=[
                            ("rarely", "Rarely"),
                            ("sometimes", "Sometimes"),
                            ("readily", "Readily"),
                        ],
                        default="sometimes",
                        max_length=10,
                    ),
                ),
                (
                    "groups",
                    models.ManyToManyField(
                        help_text="It may cite from these.", related_name="+", to="spans.group"
                    ),
                ),
                (
                    "reviewers",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="spans.group",
                    ),
                ),
                (
                    "user_groups",
                    models.ManyToManyField(
                        help_text="All its users' groups.", related_name="+", to="spans.group"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Confirmation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("method", models.CharField(max_length=20)),
                ("at", models.DateTimeField()),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SignInLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField()),
                ("used_at", models.DateTimeField(null=True)),
                ("is_revoked", models.BooleanField(default=False)),
                (
                    "issued_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="links",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("name", models.CharField(default="", max_length=100)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_revoked", models.BooleanField(default=False)),
                (
                    "assistant",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tokens",
                        to="accounts.assistant",
                    ),
                ),
                (
                    "issued_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="person",
            constraint=models.UniqueConstraint(
                condition=models.Q(("sso_identity", ""), _negated=True),
                fields=("sso_identity",),
                name="one_identity",
            ),
        ),
        migrations.AddConstraint(
            model_name="token",
            constraint=models.CheckConstraint(
                condition=models.Q(("person", None), ("assistant", None), _connector="XOR"),
                name="token_one_holder",
            ),
        ),
    ]
