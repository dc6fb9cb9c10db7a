from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "reviewer.review"

    def ready(self) -> None:
        # They listen for changes in the apps below, and only start jobs.
        from reviewer.review import assistant_changes  # noqa: F401
        from reviewer.review.revisions import following, matching  # noqa: F401
