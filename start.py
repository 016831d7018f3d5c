"""Sets up .venv if need be, then runs one of its commands. Needs only Python 3.11 or later.

python3 start.py fca run example:southern-women
python3 start.py pytest
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def install():
    """The stamp is written last, so an interrupted install is repeated."""
    stamp = ENVIRONMENT / "installed"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing fca-graph into {ENVIRONMENT}; this takes a minute or two.", file=sys.stderr)
    try:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    except (subprocess.CalledProcessError, SystemExit):
        sys.exit("This Python cannot make an environment with pip. On Debian or Ubuntu, install python3-venv.")
    pip = [PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f"{ROOT}[dev]"], stdout=sys.stderr):
        sys.exit("The install failed; pip's message is above.")
    stamp.write_text(wanted)


def main():
    if sys.version_info < (3, 11) or len(sys.argv) < 2:
        sys.exit(__doc__)
    install()
    process = subprocess.Popen([PROGRAMS / sys.argv[1], *sys.argv[2:]])
    # Ctrl-C reaches the command too, which decides how to stop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(process.wait())


if __name__ == "__main__":
    main()
