"""Gets Java and Neo4j's jars with no root and no Docker. Call with the home's lock held."""

import asyncio
import os
import re
import shutil
import ssl
import subprocess
import tempfile
import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path

from ..errors import ServerError
from .home import Home, log
from .server import log_tail

_COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"


def java_and_jars(home: Home, version: str, javas: Sequence[str]) -> tuple[str, Path]:
    software = home.path / "software"
    software.mkdir(mode=0o700, exist_ok=True)
    jars, toolkit = software / f"neo4j-{version}", software / "java"
    java, maven = shutil.which("java"), shutil.which("mvn")
    own = (toolkit / "installed").exists() or _version_of(java) not in javas or not (maven or jars.exists())
    if own:
        _install_toolkit(toolkit, javas[-1])
        folders = ("lib/jvm/bin", "bin", "Library/lib/jvm/bin", "Library/bin")
        path = os.pathsep.join(str(toolkit / folder) for folder in folders)
        java, maven = shutil.which("java", path=path), shutil.which("mvn", path=path)
    if java is None or (maven is None and not jars.exists()):
        raise ServerError(f"Java or Maven is missing from {toolkit}; delete that folder and try again")
    if not jars.exists():
        _download_jars(jars, version, str(maven), Path(java) if own else None)
    return java, jars


def _version_of(java: str | None) -> str | None:
    if java is None:
        return None
    answer = subprocess.run([java, "-version"], capture_output=True, text=True, errors="replace", check=False)
    version = re.search(r'version "(\d+)', answer.stderr)
    return version[1] if version else None


def _install_toolkit(toolkit: Path, java_version: str) -> None:
    """A conda environment cannot be moved into place, so a last file marks it as whole."""
    if (toolkit / "installed").exists():
        return
    import rattler

    async def install() -> None:
        specs = [f"openjdk {java_version}.*", "maven"]
        records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
        await rattler.install(records, toolkit, show_progress=False)

    log.warning("Installing Java and Maven from conda-forge into %s", toolkit)
    shutil.rmtree(toolkit, ignore_errors=True)
    # In its own thread, because a notebook's thread already runs an event loop.
    executor = ThreadPoolExecutor(1)
    try:
        executor.submit(asyncio.run, install()).result()
    except Exception as error:
        raise ServerError(f"could not install Java: {error}. Or put Java 17 or 21 and Maven on the PATH") from error
    finally:
        executor.shutdown(wait=False)
    (toolkit / "installed").touch()


def _download_jars(jars: Path, version: str, maven: str, own_java: Path | None) -> None:
    log.warning("Downloading Neo4j %s Community (140 MB) into %s", version, jars)
    for abandoned in jars.parent.glob("download-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    work = Path(tempfile.mkdtemp(prefix="download-", dir=jars.parent))
    (work / "pom.xml").write_bytes(files(__package__).joinpath("pom.xml").read_bytes())
    environment = dict(os.environ)
    if own_java:
        environment["JAVA_HOME"] = str(own_java.parents[1])
        if trusted := _python_trust_store():
            (work / "trusted.p12").write_bytes(trusted)
            options = " -Djavax.net.ssl.trustStore=trusted.p12 -Djavax.net.ssl.trustStorePassword="
            environment["MAVEN_OPTS"] = environment.get("MAVEN_OPTS", "") + options
    arguments = [maven, "-B", "-C", _COPY_JARS, "-DoutputDirectory=lib", f"-Dneo4j.version={version}"]
    with (work / "maven.log").open("wb") as output:
        run = subprocess.run(
            arguments, cwd=work, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output, check=False
        )
    if run.returncode:
        raise ServerError(f"could not download Neo4j. {log_tail(work / 'maven.log')}")
    (work / "lib").rename(jars)
    shutil.rmtree(work)


def _python_trust_store() -> bytes | None:
    """conda-forge's Java trusts only its own list of certificates, which fails behind a company's proxy."""
    from cryptography import x509
    from cryptography.hazmat.primitives.serialization import NoEncryption, pkcs12

    trusted = ssl.create_default_context().get_ca_certs(binary_form=True)
    # Some long-standing root certificates bend the standard, and cryptography warns of each.
    with warnings.catch_warnings(action="ignore"):
        entries = [pkcs12.PKCS12Certificate(x509.load_der_x509_certificate(each), None) for each in trusted]
    return pkcs12.serialize_java_truststore(entries, NoEncryption()) if entries else None
