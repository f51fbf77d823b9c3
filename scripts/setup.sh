# First-use set-up for ./run and ./test, which set $root and source this file.
# Each finished step leaves a stamp in the environment, so later runs only compare file times.

venv=${ANYPAGE_VENV:-$root/.venv}

say() { echo "anypage: $*" >&2; }
fail() { say "$*"; exit 3; }

find_python() {
  local name
  for name in python3 python3.14 python3.13 python3.12 python3.11; do
    if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$name"
      return
    fi
  done
  return 1
}

# Installs Debian packages, if this is Debian and we are root.
apt_install() {
  [ "$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release || return 1
  say "installing Debian's $*"
  { apt-get update -qq &&
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"; } >/dev/null
}

# Installs anypage with the given extras, unless it has been since its requirements last changed.
need() {
  local extra python missing=()
  for extra in "$@"; do
    [ "$venv/.has-$extra" -nt "$root/pyproject.toml" ] &&
      [ "$venv/.has-$extra" -nt "$root/requirements.lock" ] || missing+=("$extra")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if [ ! -x "$venv/bin/pip" ]; then
    python=$(find_python) || fail "Python 3.11 or later is needed; install it and run this again."
    say "creating a Python environment in $venv"
    "$python" -m venv "$venv" >&2 ||
      fail "could not create the environment; on Debian or Ubuntu, install python3-venv."
  fi
  say "installing Python packages (extras: ${missing[*]}); this happens once"
  "$venv/bin/pip" install --quiet --constraint "$root/requirements.lock" \
    --editable "$root[$(IFS=,; echo "${missing[*]}")]" >&2 </dev/null ||
    fail "pip could not install the packages; its messages above say why."
  for extra in "${missing[@]}"; do touch "$venv/.has-$extra"; done
}

# Installs Tailwind, Bootstrap and the icon fonts. Without them, only pages that use them fail.
need_web_libraries() {
  "$venv/bin/python" -m anypage.resources.web_libraries </dev/null || true
}

# Whether any argument is an HTML file that uses one of those.
uses_web_libraries() {
  local argument
  for argument in "$@"; do
    case "$argument" in
      *.[hH][tT][mM] | *.[hH][tT][mM][lL])
        grep -qsiE '(src=|href=|@import)[^>;]*(tailwind|bootstrap|font-?awesome|material[-+ ](icons|symbols))' \
          -- "$argument" && return 0
        ;;
    esac
  done
  return 1
}

# Uses an installed Chrome, Chromium or Edge, or else installs a browser.
need_browser() {
  [ ! -e "$venv/.has-browser" ] && [ -z "${ANYPAGE_BROWSER:-}" ] || return 0
  local probe='from anypage.browser.locate import find_browser; raise SystemExit(not find_browser())'
  if ! "$venv/bin/python" -c "$probe" &&
    ! apt_install chromium-headless-shell fonts-noto-color-emoji </dev/null; then
    need browser
    say "installing Playwright's Chromium"
    "$venv/bin/python" -m playwright install chromium --only-shell >&2 ||
      fail "could not download a browser; install Chrome, Chromium or Edge and run this again."
  fi
  touch "$venv/.has-browser"
}
