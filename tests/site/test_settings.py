import re

from reviewer.accounts.sso.configuration import Configuration
from reviewer.site import environment
from tests.site.installation import CHECKOUT


def variables_in(*paths):
    return {name for x in paths for name in re.findall(r"CLAIMDESK_\w*[A-Z]\b", x.read_text())}


def test_every_variable_is_in_the_manual_and_reaches_the_containers():
    read = variables_in(*CHECKOUT.glob("reviewer/**/*.py"))
    read |= {field.alias for field in Configuration.model_fields.values()}
    assert read <= variables_in(CHECKOUT / "docs/operating.md")
    passed_on = re.findall(r"^ +(\w+):", (CHECKOUT / "docker-compose.yml").read_text(), re.M)
    assert read - set(passed_on) == {"CLAIMDESK_DATA"}  # The image sets it.


def test_a_secret_is_taken_as_it_is_written(monkeypatch):
    monkeypatch.setenv("CLAIMDESK_SECRET_KEY", "$ecret")
    assert environment.text("CLAIMDESK_SECRET_KEY") == "$ecret"
