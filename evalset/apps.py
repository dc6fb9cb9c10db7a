from django.apps import AppConfig


class EvalsetConfig(AppConfig):
    name = "evalset"

    def ready(self) -> None:
        from evalset.standing import positives
        from evalset.subjects import describe_events
        from reviewer.review.auditing.subjects import describers
        from reviewer.review.revisions.reliance import case_finders

        if positives not in case_finders:  # Django may call this more than once.
            describers.append(describe_events)
            case_finders.append(positives)
