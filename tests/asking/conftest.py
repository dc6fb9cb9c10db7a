from importlib.util import find_spec
from threading import Thread

import pytest

from tests.asking.stand_in import StandIn
from tests.needs import need


@pytest.fixture(autouse=True)
def _no_real_keys(settings):
    settings.OPENAI_API_KEY = settings.ANTHROPIC_API_KEY = ""


@pytest.fixture
def llm_extra():
    need(find_spec("pydantic_ai"), "The llm extra is not installed")


@pytest.fixture
def model(llm_extra, settings):
    """A stand-in, configured as an OpenAI-compatible server."""
    with StandIn() as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings.LLM, settings.LLM_URL = "local:8b", f"{server.url}/v1"
        yield server
        server.released.set()
        server.shutdown()


@pytest.fixture(params=["local:8b", "openai:some-model", "anthropic:claude-sonnet-4-6"])
def any_model(request, model, settings):
    settings.LLM = request.param
    if request.param.startswith("anthropic"):
        settings.LLM_URL = model.url
    return model
