"""What the demo's past must show, asked of the one demo that the tests start."""


def check_the_history(get):
    tiles, tables = {}, {}
    for topic in ("rejections", "gate", "queue", "reviewers"):
        page = get(f"/telemetry/insights?topic={topic}")
        tiles |= {each["title"]: each["figure"] for each in page["figures"]}
        tables |= {each["title"]: each["rows"] for each in page["tables"]}

    weeks = tables["Rejection rate by week"]
    changes = ["Prompt 12 (Staff helpdesk)", "Model sample-small (Wiki assistant)"]
    assert len(weeks) >= 12
    assert [change for _, change, _ in weeks if change] == changes
    prompts = dict(tables["Prompt versions"])
    assert prompts["12"]["interval"][1] < prompts["11"]["interval"][0]

    assert tiles["Waiting for review"]["count"] == 21  # Those of the written stories, and no more.
    for title in (
        "Enforcing would have blocked",
        "Declines that could have been answered",
        "Stale approvals",
        "Accepted, then overruled",
    ):
        assert tiles[title]["count"] > 2, title
    assert all(share["count"] for _, share in tables["Time to decide"])
    unlike = [name for name, how, *_ in tables["Each reviewer beside the others"] if "quick" in how]
    assert unlike == ["Demo hasty reviewer"]

    assert get("/snapshots/helpdesk-1")["hash"] != get("/snapshots/helpdesk-2")["hash"]
    assert {each["label"] for each in get("/runs")["results"]} == {"Prompt 11", "Prompt 12"}
