from tests.workspace import claim


def test_smoke(helpdesk, reviewer):
    answer = helpdesk.submit(claim(), claim())
    reviewer.decide(answer["claims"][0])
    assert reviewer.pages.get("/review/").status_code == 200
    reviewer.decide(answer["claims"][1])
    assert helpdesk.answer(answer)["releasable"]


def test_smoke2(helpdesk, reviewer, transactional_db):
    test_smoke(helpdesk, reviewer)
    from reviewer.ledger.verification import verify

    verify()
