# shellcheck shell=bash
# Installs what the other scripts need. Everything here prints to standard error.

say() { printf 'undefgrind: %s\n' "$@" >&2; }

fail() {
    say "$@"
    exit 1
}

# is_present WHAT, where WHAT is a program, an absolute path, pc:MODULE for pkg-config, or py:MODULE for Python.
is_present() {
    case $1 in
    /*) [[ -e $1 ]] ;;
    pc:*) pkg-config --exists "${1#pc:}" 2>/dev/null ;;
    py:*) python3 -c "import ${1#py:}" 2>/dev/null ;;
    *) command -v "$1" >/dev/null ;;
    esac
}

# missing_packages WHAT=PACKAGE...: prints each Debian package whose WHAT is absent.
missing_packages() {
    local need
    for need; do
        is_present "${need%=*}" || echo "${need#*=}"
    done
}

can_use_apt() {
    is_present apt-get || return
    [[ $EUID == 0 ]] || sudo -n true 2>/dev/null || { [[ -t 0 && " $(id -Gn) " == *" sudo "* ]] && is_present sudo; }
}

# install_packages WHAT=PACKAGE...
install_packages() {
    local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]})) || return 0
    can_use_apt || fail "some packages are missing, and cannot be installed without root. On Debian or Ubuntu, run:" \
        "    sudo apt-get install ${missing[*]}" "docs/install.md says how to do without root."
    say "installing ${missing[*]}"
    [[ $EUID == 0 ]] || apt=(sudo "${apt[@]}")
    "${apt[@]}" update >&2 </dev/null || say "apt-get update failed; trying the lists that are here"
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 </dev/null ||
        fail "could not install ${missing[*]}"
}
