import threading
from contextlib import ExitStack

import httpx
import pytest
from pictures.conftest import awkward, chromium  # noqa: F401
from support import ROOT

import fca
from fca.view import Explorer, Server


@pytest.fixture(scope="session")
def customers():
    return Explorer(fca.read_context(ROOT / "examples/customers.csv"), "customers", target="churn")


@pytest.fixture(scope="session")
def cars():
    formulas = fca.read_constraints(ROOT / "examples/cars.adf")
    return Explorer(fca.read_context(ROOT / "examples/cars.csv"), "cars", constraints=formulas)


@pytest.fixture
def serve():
    """Serves an explorer on a free port until the test ends."""
    with ExitStack() as stack:

        def start(explorer):
            server = Server(explorer, port=0)
            thread = threading.Thread(target=server.run)
            thread.start()
            stack.callback(thread.join)
            stack.callback(server.stop)
            return server

        yield start


@pytest.fixture
def client_of(serve):
    """A client that has opened the printed address, as a browser would."""
    with ExitStack() as stack:

        def connect(explorer):
            server = serve(explorer)
            client = stack.enter_context(httpx.Client(base_url=server.origin, follow_redirects=True, trust_env=False))
            client.get(server.address).raise_for_status()
            return client

        yield connect
