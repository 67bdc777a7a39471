# shellcheck shell=bash
# Keeps a build of the checkout at $root up to date, in one folder under build/ for each Valgrind.
# Everything here prints to standard error.

root=$(readlink -f "${BASH_SOURCE[0]}")
root=${root%/scripts/lib/*}
# shellcheck source=scripts/lib/packages.sh
source "$root/scripts/lib/packages.sh"

build_needs=(gcc=gcc 'g++=g++' make=make autoconf=autoconf automake=automake pkg-config=pkg-config
    pc:valgrind=valgrind pc:libdw=libdw-dev pc:capstone=libcapstone-dev)

# Sets $build_folder for the Valgrind that pkg-config finds. Fails if there is none.
find_build_folder() {
    local name
    name=$(pkg-config --modversion valgrind 2>/dev/null && pkg-config --variable=prefix valgrind) || return
    name=${name/$'\n'/}
    build_folder=$root/build/valgrind-${name//[^A-Za-z0-9.]/-}
}

is_built() {
    find_build_folder && [[ -f $build_folder/built.stamp ]] &&
        [[ -z $(find "$root"/{configure.ac,Makefile.am,m4,vgtool} -path '*/vgtool/python' -prune -o \
            -newer "$build_folder/built.stamp" -print -quit) ]]
}

# locked COMMAND...: runs COMMAND in a subshell, when no other script is changing build/.
locked() {
    mkdir -p "$root/build" && [[ -w $root/build ]] || fail "cannot build in $root/build, which is not writable"
    (
        if ! flock -n 9; then
            say "waiting for another build to finish"
            flock 9
        fi
        # These are meant for the caller's project, which may be built with a sanitiser or for another machine.
        unset CC CXX CFLAGS CPPFLAGS LDFLAGS LIBS
        "$@" 9>&-
    ) 9>"$root/build/lock" >&2 </dev/null
}

# quietly LOG COMMAND...: shows the end of COMMAND's output only if it fails.
quietly() {
    local log=$1
    shift
    "$@" >"$log" 2>&1 || {
        tail -n 20 "$log"
        fail "$1 failed; its whole output is in $log"
    }
}

# Builds see the sources through links in build/source, and so never meet the files of a ./configure && make in $root.
link_sources() {
    local source=$root/build/source
    mkdir -p "$source/vgtool" &&
        ln -sfr "$root"/{configure.ac,Makefile.am,COPYING,LICENSE,m4,docs,examples} "$source" &&
        ln -sfr "$root"/vgtool/{include,launcher,python} "$source/vgtool" &&
        cp -rsf "$root"/vgtool/{describe,preload,tool} "$source/vgtool" &&
        find "$source/vgtool" \( -xtype l -o -name '*.o' -o -name .dirstamp -o -path '*/.deps/*' \) -delete &&
        (cd "$source" && m4/list-sources >/dev/null)
}

configure_build() {
    link_sources || exit
    [[ ! -f $build_folder/Makefile || ! -f $root/build/source/Makefile.in ]] || return 0
    say "configuring $build_folder"
    mkdir -p "$build_folder" && cd "$root/build/source" || exit
    quietly "$build_folder/autoreconf.log" autoreconf -i
    # A relative path, because Automake refuses a space in the name of the source folder.
    cd "$build_folder" && quietly "$build_folder/configure.log" ../source/configure
}

# run_make ARGUMENT...: apart from any make that may have called us.
run_make() {
    MAKEFLAGS='' MAKELEVEL='' make --no-print-directory -C "$build_folder" "$@"
}

# make_all [WERROR=-Werror]. The file `warned` marks objects that -Werror would have refused.
make_all() {
    configure_build
    if [[ $# != 0 && -f $build_folder/warned ]]; then
        run_make -s mostlyclean >/dev/null
        rm -f "$build_folder"/{warned,built.stamp}
    fi
    ! is_built || return 0
    say "building $build_folder"
    touch "$build_folder/started.stamp"
    LC_ALL=C run_make -j"$(nproc)" "$@" 2>&1 | tee "$build_folder/make.log"
    local status=${PIPESTATUS[0]}
    ! grep -q '\.[ch]:[0-9:]* warning:' "$build_folder/make.log" || touch "$build_folder/warned"
    [[ $status == 0 ]] || fail "the build failed"
    mv "$build_folder"/{started,built}.stamp
}

# Installs what a build needs, and sets $build_folder.
prepare_build() {
    install_packages "${build_needs[@]}"
    find_build_folder || fail "pkg-config does not find Valgrind"
}

# ensure_built [WERROR=-Werror]: sets $build_folder, or exits.
ensure_built() {
    is_built && [[ $# == 0 || ! -f $build_folder/warned ]] && return
    prepare_build
    locked make_all "$@" || exit
}
