import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import spans.facts


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("answers", "0001_initial"),
        ("review", "0001_initial"),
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
                (
                    "event",
                    models.BigIntegerField(help_text="The number of the last one.", null=True),
                ),
                (
                    "library",
                    models.JSONField(default=dict, help_text="As `library_changes` gave it."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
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
                ("label", models.CharField(blank=True, max_length=100)),
                ("at", models.DateTimeField()),
                ("is_asked", models.BooleanField(help_text="Ask gave the answers.")),
                ("allow_unsure", models.BooleanField()),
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
                    "baseline",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="evalset.run",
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
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="FrozenCase",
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
                ("case_id", models.UUIDField()),
                ("content", models.TextField(help_text="The case, as its line of JSON.")),
                (
                    "answer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="answers.answer",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Listing",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        help_text="Its decision's.", primary_key=True, serialize=False
                    ),
                ),
                ("claim_id", models.UUIDField()),
                ("answered_at", models.DateTimeField()),
                ("since", models.DateTimeField(help_text="When it became a case.")),
                ("likeness", models.BigIntegerField(help_text="The same for duplicates.")),
                ("positive", models.BooleanField()),
                ("left_out", models.BooleanField()),
                ("reason", models.CharField(blank=True, max_length=20)),
                ("kind", models.CharField(max_length=20)),
                ("model", models.CharField(blank=True, max_length=200)),
                ("prompt_version", models.CharField(blank=True, max_length=200)),
                ("words", models.TextField(help_text="What a search looks in, folded.")),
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
            name="Label",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tag", models.TextField()),
                (
                    "listing",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="evalset.listing",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Footing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("document", models.CharField(help_text="Its key.", max_length=200)),
                ("version", models.PositiveIntegerField()),
                ("start", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                ("is_stale", models.BooleanField()),
                (
                    "listing",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="evalset.listing",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mark",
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
                ("at", models.DateTimeField()),
                (
                    "deed",
                    models.CharField(
                        choices=[
                            ("added", "added it as a case"),
                            ("tagged", "tagged it"),
                            ("untagged", "removed the tag"),
                            ("left_out", "left it out of exports"),
                            ("put_back", "put it back in exports"),
                        ],
                        max_length=10,
                    ),
                ),
                ("tag", models.TextField(blank=True)),
                ("note", models.TextField(blank=True)),
                (
                    "decision",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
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
        ),
        migrations.CreateModel(
            name="Unfinished",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="unfinished",
                        serialize=False,
                        to="evalset.run",
                    ),
                ),
                ("error", models.TextField(blank=True, help_text="Why Ask stopped.")),
            ],
        ),
        migrations.CreateModel(
            name="Result",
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
                    "batch_id",
                    models.UUIDField(db_index=True, help_text="The subject of its event."),
                ),
                ("case_id", models.UUIDField()),
                ("line", models.PositiveIntegerField(null=True)),
                ("reply", models.TextField(blank=True, help_text="The new answer, as JSON.")),
                (
                    "fingerprint",
                    models.CharField(blank=True, help_text="Of case and answer.", max_length=64),
                ),
                (
                    "likeness",
                    models.CharField(
                        blank=True, help_text="Shared with duplicates.", max_length=16
                    ),
                ),
                (
                    "judged",
                    models.CharField(
                        choices=[
                            ("repeated", "Mistake repeated"),
                            ("gate_failed", "Failed the gate"),
                            ("failed", "Failed"),
                            ("unanswered", "No answer"),
                            ("cannot_tell", "Cannot tell"),
                            ("passed", "Passed"),
                            ("purged", "Purged"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "why",
                    models.CharField(
                        choices=[
                            ("same_words", "It has the rejected claim, word for word."),
                            ("same_figure", "It keeps the wrong figure."),
                            ("same_omission", "It leaves out the condition again."),
                            ("same_meaning", "It has the rejected claim in other words."),
                            ("same_citation", "It cites the wrong passage again."),
                            (
                                "declined_again",
                                "It declines again, though the sources answer this.",
                            ),
                            ("violation", "A claim has no evidence that passes the gate."),
                            ("declined", "It declines, though the sources answer this."),
                            ("answered", "It answers, though the sources do not."),
                            (
                                "contradicts",
                                "It has another figure than the right answer, or its opposite.",
                            ),
                            ("uncited", "It does not cite the right evidence."),
                            ("missing", "The run has no answer to this question."),
                            (
                                "revised",
                                "The right evidence has changed since the snapshot was taken.",
                            ),
                            ("other_words", "Its wording settles it neither way."),
                            (
                                "other_evidence",
                                "It says the right thing, on evidence that differs.",
                            ),
                            (
                                "mixed",
                                "It says the right thing, but also something that may undo it.",
                            ),
                            ("right", "It says the right thing."),
                            ("right_decline", "It declines, as it should."),
                            ("dropped", "It drops the rejected claim, and adds nothing."),
                            ("purged", "The case's answer was purged."),
                        ],
                        max_length=20,
                    ),
                ),
                ("claim", models.PositiveSmallIntegerField(null=True)),
                ("is_repeated", models.BooleanField(null=True)),
                ("cites_right", models.BooleanField(null=True)),
                ("passed_gate", models.BooleanField(null=True)),
                ("declined", models.BooleanField(null=True)),
                (
                    "frozen",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="evalset.frozencase",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="results",
                        to="evalset.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Settlement",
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
                ("fingerprint", models.CharField(db_index=True, max_length=64)),
                ("at", models.DateTimeField()),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("repeated", "Mistake repeated"),
                            ("gate_failed", "Failed the gate"),
                            ("failed", "Failed"),
                            ("unanswered", "No answer"),
                            ("cannot_tell", "Cannot tell"),
                            ("passed", "Passed"),
                            ("purged", "Purged"),
                        ],
                        max_length=20,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                (
                    "person",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "result",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="evalset.result",
                    ),
                ),
            ],
            options={
                "abstract": False,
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
                ("name", models.CharField(max_length=100, unique=True)),
                ("at", models.DateTimeField()),
                ("size", models.PositiveIntegerField()),
                ("hash", models.CharField(max_length=64)),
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
        migrations.AddField(
            model_name="run",
            name="snapshot",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="evalset.snapshot"
            ),
        ),
        migrations.AddField(
            model_name="frozencase",
            name="snapshot",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="cases",
                to="evalset.snapshot",
            ),
        ),
        migrations.CreateModel(
            name="UnusedLine",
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
                ("line", models.PositiveIntegerField()),
                ("cause", models.CharField(max_length=500)),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="unused_lines",
                        to="evalset.run",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="WaitingAnswer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("line", models.PositiveIntegerField()),
                ("content", models.TextField()),
                (
                    "frozen",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="evalset.frozencase",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="evalset.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Amendment",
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
                ("at", models.DateTimeField()),
                (
                    "correction",
                    models.TextField(
                        blank=True, help_text="Blank: the sources do not answer this."
                    ),
                ),
                (
                    "chose_evidence",
                    models.BooleanField(help_text="If not, it carried the earlier forward."),
                ),
                (
                    "decision",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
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
                "constraints": [
                    models.UniqueConstraint(
                        models.F("decision"), models.F("number"), name="amendment_turn"
                    )
                ],
            },
        ),
        migrations.AddIndex(
            model_name="listing",
            index=models.Index(fields=["since", "likeness"], name="newest_cases"),
        ),
        migrations.AddIndex(
            model_name="listing",
            index=models.Index(fields=["likeness", "since"], name="duplicates"),
        ),
        migrations.AddIndex(
            model_name="footing",
            index=models.Index(fields=["document"], name="footings_by_document"),
        ),
        migrations.AddIndex(
            model_name="footing",
            index=models.Index(
                condition=models.Q(("is_stale", True)), fields=["listing"], name="unsound"
            ),
        ),
        migrations.AddIndex(
            model_name="mark",
            index=models.Index(fields=["deed", "decision"], name="marks_by_deed"),
        ),
        migrations.AddConstraint(
            model_name="mark",
            constraint=models.UniqueConstraint(
                models.F("decision"), models.F("number"), name="mark_turn"
            ),
        ),
        migrations.AddConstraint(
            model_name="result",
            constraint=models.UniqueConstraint(
                models.F("run"), models.F("case_id"), name="judged_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="frozencase",
            constraint=models.UniqueConstraint(
                models.F("snapshot"), models.F("case_id"), name="frozen_once"
            ),
        ),
    ]
