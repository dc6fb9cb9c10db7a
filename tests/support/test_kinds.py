from tests.workspace import expect, uncited

KINDS = {
    "Meals are covered up to $60.": "amount",
    "The match is 5% of salary.": "amount",
    "You get 25 days of leave.": "amount",
    "The limit is EUR 200.": "amount",
    "The limit is 200 USD.": "amount",
    "Receipts are due in 30 days.": "deadline",
    "Book 14 days ahead.": "deadline",
    "You must report it within two business days.": "deadline",
    "Enrol by 31 March.": "deadline",
    "Pay within forty-five (45) days.": "deadline",
    "Report it within an hour.": "deadline",
    "Apply by the 1st of June.": "deadline",
    "The fee is fifty dollars.": "amount",
    "The office opened in May.": "other",
    "It was a good year.": "other",
    "Contractors are not eligible.": "eligibility",
    "Part-time staff qualify too.": "eligibility",
    "Any domestic flight can be booked without approval.": "permission",
    "You can’t fly first class.": "permission",
    "You MUST keep\nthe receipt.": "obligation",
    "Submit the form to your manager.": "procedure",
    "The mayor opened the canteen.": "other",
    "差旅政策": "other",
}


def test_each_claim_gets_a_kind_by_rule(helpdesk):
    body = {"question": "What are the rules?", "claims": list(map(uncited, KINDS))}
    claims = expect(200, helpdesk.post("/answers/check", body))["claims"]
    assert {each["text"]: each["kind"] for each in claims} == KINDS
