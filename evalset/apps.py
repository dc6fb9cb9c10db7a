from django.apps import AppConfig


class EvalsetConfig(AppConfig):
    name = "evalset"

    def ready(self) -> None:
        from evalset.standing import positives
        from evalset.subjects import describe_events
        from reviewer.review.auditing.subjects import describers
        from reviewer.review.revisions.reliance import case_finders

        describers.add(describe_events)
        case_finders[self.name] = positives
