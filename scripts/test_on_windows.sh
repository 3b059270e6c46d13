#!/usr/bin/env bash
# Run tests on Windows's Python, under Wine. It needs `micromamba`, Python 3.11 or later, and
# Debian's packages wine, wine64 and gcc-mingw-w64-x86-64-win32.
#
#     scripts/test_on_windows.sh                     # every test that needs no server or browser
#     scripts/test_on_windows.sh tests/cli -k pipe   # arguments for pytest
#
# The first run puts Python, the wheels and Wine's own files in ladderdb-windows, in the user's
# cache folder. Remove that folder to start again.
set -euo pipefail
cd "$(dirname "$0")/.."

home=${XDG_CACHE_HOME:-$HOME/.cache}/ladderdb-windows
packages=$home/python/Lib/site-packages
export WINEPREFIX=$home/wine WINEDEBUG=-all LC_ALL=C.UTF-8
# NumPy calls functions that Wine 8's own C runtime lacks, so use the one that comes with Python.
export WINEDLLOVERRIDES='ucrtbase=n,b'
unset PYTHONPATH XDG_DATA_HOME

if [ ! -d "$home/python" ]; then
    micromamba create -y -q -p "$home/python" --platform win-64 -c conda-forge python=3.11
    # Made for Linux's layout. Windows ignores case, and would take it for Lib.
    rm -rf "$home/python/lib"
fi

# Extensions in Rust, such as pydantic and calamine, get random bytes from a library that Wine 8 lacks.
[ -f "$home/python/bcryptprimitives.dll" ] ||
    x86_64-w64-mingw32-gcc -shared -x c - -o "$home/python/bcryptprimitives.dll" <<'END'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL ProcessPrng(BYTE *to, SIZE_T size) { return RtlGenRandom(to, size); }
END

# pip judges markers by this system, so colorama and tzdata, which only Windows needs, are named.
wanted=$(python3 - <<'END'
import tomllib

with open("pyproject.toml", "rb") as file:
    project = tomllib.load(file)["project"]
extras = project["optional-dependencies"]
for_tests = "httpx hypothesis networkx openpyxl pandas pytest colorama tzdata".split()
for_ladderdb = [*project["dependencies"], *extras["fast"], *extras["languages"], *extras["server"]]
print(*for_ladderdb, *for_tests, sep="\n")
END
)
if [ "$wanted" != "$(cat "$home/installed.txt" 2>/dev/null)" ]; then
    python3 -m pip install -q --upgrade --target "$packages" --only-binary :all: \
        --platform win_amd64 --python-version 3.11 -r <(echo "$wanted")
    echo "$wanted" >"$home/installed.txt"
fi

[ -d "$WINEPREFIX" ] || wine winecfg -v win10
# As an editable install does, so that the processes which the tests start find the checkout too.
winepath -w "$PWD" >"$packages/ladderdb.pth"

# While Numba compiles, it has colorama swap the standard streams. In a server's background thread
# that would take a running test's output away, so compile first.
: | wine "$home/python/python.exe" -c 'from ladderdb._memory import fast; fast.compiled()' 2>&1 | cat

(($#)) || set -- tests
# Python cannot take over a Unix file or terminal as a Windows handle, so give it pipes.
: | wine "$home/python/python.exe" -m pytest -p no:cacheprovider \
    --ignore tests/web --ignore tests/page -k 'not postgres' "$@" 2>&1 | cat
