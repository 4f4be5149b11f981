#!/bin/sh
# Usage: packages.sh run|test
#
# Installs the system packages that running or testing Carina needs and this
# machine lacks. It prints nothing if all are there.
set -eu

goal=${1:-}
case $goal in
run | test) ;;
*)
	echo "usage: $0 run|test" >&2
	exit 2
	;;
esac

have() { command -v "$1" >/dev/null 2>&1; }

fail() {
	printf '%s\n' "$@" >&2
	exit 1
}

# lacks_node tells whether the checks of the scripts need a Node.js that is
# not there. One from any source will do.
lacks_node() { [ "$goal" = test ] && ! { have node && have npm; }; }

installed() {
	case $(dpkg-query -W -f '${Status}\n' "$1" 2>/dev/null || true) in
	*"ok installed"*) ;;
	*) return 1 ;;
	esac
}

# no_cluster keeps this run's installation of PostgreSQL from making and starting
# a cluster for the system. The tests start their own.
no_cluster() {
	setting=/etc/postgresql-common/createcluster.d/carina-install.conf
	trap '$as_root rm -f "$setting"' EXIT
	trap 'exit 1' HUP INT TERM
	$as_root mkdir -p "${setting%/*}"
	echo "create_main_cluster = false" | $as_root tee "$setting" >/dev/null
}

debian() {
	wanted="make gcc libc6-dev pkg-config libgl-dev libx11-dev libxrandr-dev libxinerama-dev
		libxcursor-dev libxi-dev libxxf86vm-dev libasound2-dev libgl1 libegl1 libgl1-mesa-dri"
	if [ "$goal" = test ]; then wanted="$wanted xvfb xauth xdotool ffmpeg vorbis-tools flac lame fonts-wqy-microhei"; fi
	if [ "$goal" = test ] && ! installed 'postgresql-[0-9][0-9]'; then wanted="$wanted postgresql"; fi
	if lacks_node; then wanted="$wanted nodejs npm"; fi

	missing=
	for package in $wanted; do
		# Newer releases get this program from the package pkgconf.
		if [ "$package" = pkg-config ] && have pkg-config; then continue; fi
		installed "$package" || missing="$missing $package"
	done
	[ -n "$missing" ] || return 0

	as_root=
	if [ "$(id -u)" != 0 ]; then
		have sudo || fail "Carina needs system packages, and there is no sudo. As root, run:" "  apt-get install$missing"
		as_root=sudo
	fi
	echo "Installing with ${as_root:+sudo }apt-get the system packages that Carina needs:$missing"
	case $missing in *postgresql*) no_cluster ;; esac
	# One unreachable third-party source fails the update, but rarely the install.
	$as_root apt-get update -q || echo "apt-get update failed; trying the package lists at hand." >&2
	# shellcheck disable=SC2086 # one word a package
	$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends \
		-o DPkg::Lock::Timeout=120 $missing ||
		fail "The packages could not be installed. As root, run:" "  apt-get install$missing"
}

macos() {
	xcode-select -p >/dev/null 2>&1 || fail "Carina needs Apple's C compiler. Run:" "  xcode-select --install"
	if lacks_node; then
		have brew || fail "The tests need Node.js. Install it from https://nodejs.org or with Homebrew."
		echo "Installing with Homebrew what the tests need: node"
		brew install node
	fi
}

other() {
	missing=
	have "$(go env CC)" || missing="$missing gcc"
	if [ "$(uname -s)" = Linux ]; then
		have pkg-config || missing="$missing pkg-config"
		for library in gl x11 xrandr xinerama xcursor xi xxf86vm alsa; do
			pkg-config --exists "$library" 2>/dev/null || missing="$missing $library"
		done
		if [ "$goal" = test ]; then
			for program in xvfb-run xdotool; do
				have "$program" || missing="$missing $program"
			done
		fi
	fi
	if lacks_node; then missing="$missing node npm"; fi
	[ -z "$missing" ] || fail "Carina needs these programs and libraries, the libraries with their headers:" \
		" $missing" "Install them with this system's package manager, then try again."
}

have go || fail "Carina needs Go 1.26 or later: https://go.dev/dl/"

if [ "$(uname -s)" = Darwin ]; then
	macos
elif have apt-get && have dpkg-query; then
	debian
else
	other
fi
