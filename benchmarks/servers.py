import contextlib
import os
import tempfile

from fca.local import LocalNeo4j, LocalPrefect, stop


@contextlib.contextmanager
def servers_of_its_own():
    """Never those that the environment names."""
    with tempfile.TemporaryDirectory() as home, contextlib.chdir(home):
        for name in [name for name in os.environ if name.upper().startswith(("NEO4J_", "PREFECT_"))]:
            del os.environ[name]
        os.environ |= {
            "FCA_HOME": home,
            "PREFECT_HOME": f"{home}/client",
            "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
        }
        try:
            yield
        finally:
            stop([LocalPrefect(), LocalNeo4j()])
