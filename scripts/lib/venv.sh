# shellcheck shell=bash
# Virtual environments under build/. Source build.sh first.

fill_venv() {
    local venv=$1 wanted=$2
    shift 2
    [[ $(cat "$venv/installed" 2>/dev/null) != "$wanted" ]] || return 0
    say "installing Python packages into $venv"
    [[ -x $venv/bin/pip ]] || python3 -m venv "$venv" || exit
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check "$@" || fail "pip failed"
    echo "$wanted" >"$venv/installed"
}

# ensure_venv FOLDER REQUIREMENTS [PROJECT]: installs again when the requirements change. PROJECT is installed editable.
ensure_venv() {
    local wanted
    wanted=$(cat "$2" ${3:+"$3/pyproject.toml"} | sha1sum)
    [[ $(cat "$1/installed" 2>/dev/null) != "$wanted" ]] || return 0
    install_packages python3=python3 py:ensurepip=python3-venv
    locked fill_venv "$1" "$wanted" -r "$2" ${3:+-e "$3"} || exit
}
