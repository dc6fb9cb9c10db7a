from django.apps import AppConfig


class EvalsetConfig(AppConfig):
    name = "evalset"

    def ready(self) -> None:
        from evalset.subjects import describe_events
        from reviewer.review.auditing.subjects import describers

        describers.append(describe_events)
