#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
root="${AUTOGRADER_ROOT:-/autograder}"
umask 022

if ! python3 -c "import ensurepip" 2>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3-venv libseccomp2
fi
python3 -m venv "$root/venv"
"$root/venv/bin/python" -m pip install -r "$root/source/requirements.txt"

# Answers run as an unprivileged user, who may read the library but not the mark scheme.
chmod 600 "$root/source/scheme.json"
chmod a+x "$root" "$root/source"
chmod -R a+rX "$root/source/lib"
