from django.urls import path

from reviewer.review.views import answer, desk, evidence, groups, overview

app_name = "review"
urlpatterns = [
    path("review/", desk.desk, name="desk"),
    path("review/unskip/", desk.unskip, name="unskip"),
    path("review/claims/<uuid:claim_id>/", desk.claim, name="claim"),
    path("review/claims/<uuid:claim_id>/decide/", desk.decide, name="decide"),
    path("review/claims/<uuid:claim_id>/skip/", desk.skip, name="skip"),
    path("review/claims/<uuid:claim_id>/unskip/", desk.unskip, name="unskip"),
    path("review/claims/<uuid:claim_id>/renew/", desk.renew, name="renew"),
    path("review/claims/<uuid:claim_id>/options/", evidence.options, name="options"),
    path("review/claims/<uuid:claim_id>/evidence/", evidence.evidence, name="evidence"),
    path("review/decisions/<uuid:decision_id>/undo/", desk.undo, name="undo"),
    path("queue/count/", overview.waiting, name="waiting"),
    path("queue/", overview.queue, name="queue"),
    path("answers/<uuid:answer_id>/", answer.answer, name="answer"),
    path("answers/decisions/<uuid:decision_id>/undo/", answer.undo, name="undo_from_answer"),
    path("library/<path:key>/groups/", groups.regroup, name="regroup"),
]
