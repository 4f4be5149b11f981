#!/bin/sh
# Usage: check-install.sh [git|zip]...
#
# Installs the committed engine as a user would, from a git URL and from a module
# zip, and takes a new script game and a new Go game through run, test and build.
# All of it happens in a temporary folder. It needs git and the packages of make run.
set -eu
repo=$(cd "$(dirname "$0")/.." && pwd)
module=github.com/carina-engine/carina
version=v0.0.1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM

# The made-up version must not get into the user's module cache. That cache serves the
# dependencies that it has, so few are downloaded.
upstream="file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)"
export GOFLAGS="-trimpath -modcacherw" GOWORK=off CARINA_USER="$work/user"

git init -q "$work/origin"
git -C "$work/origin" fetch -q "$repo" HEAD
git -C "$work/origin" checkout -q FETCH_HEAD
git -C "$work/origin" tag "$version"

from_git() {
	export GOPROXY="$upstream" GOPRIVATE=$module GIT_ALLOW_PROTOCOL=file GIT_CONFIG_COUNT=1
	export GIT_CONFIG_KEY_0="url.file://$work/origin.insteadOf" GIT_CONFIG_VALUE_0=https://$module
}

from_zip() {
	served=$work/proxy/$module/@v
	mkdir -p "$served"
	echo "$version" >"$served/list"
	printf '{"Version": "%s"}\n' "$version" >"$served/$version.info"
	cp "$work/origin/go.mod" "$served/$version.mod"
	# A module's zip leaves out the modules within it.
	# shellcheck disable=SC2046 # one word a module
	git -C "$work/origin" archive --format=zip --prefix="$module@$version/" -o "$served/$version.zip" HEAD . \
		$(git -C "$work/origin" ls-files '*/go.mod' | sed 's|^\(.*\)/go.mod$|:!\1|')
	export GOPROXY="file://$work/proxy,$upstream" GONOSUMDB=$module
}

step() {
	echo "$route: $*" >&2
	"$@"
}

fail() {
	echo "$route: $*" >&2
	exit 1
}

# try takes a game's name and the flags of carina new.
try() {
	step carina new "$@" >/dev/null
	want=$(step carina run "$1" --headless --frames 60 --hash)
	step carina test "$1"
	# For another system, a script game's program is compiled as with --engine.
	if [ $# = 1 ]; then step carina build "$1" --out "$1-built" --engine "$version"; fi
	step carina build "$1" --out "$1-built"
	if grep -q 'tab=licenses' "$1-built/LICENSES.txt"; then fail "a licence is missing from $1's"; fi
	rm -r "$1"
	got=$(cd / && env -i CARINA_USER="$CARINA_USER" "$home/$1-built/$1" --headless --frames 60 --hash)
	[ "$got" = "$want" ] || fail "the built $1 gives $got, and its sources $want"
	if "$1-built/$1" --headless --frames 1 --remote 2>/dev/null; then fail "the built $1 takes --remote"; fi
}

[ $# -gt 0 ] || set -- git zip
for route; do
	home=$work/$route
	mkdir "$home"
	(
		cd "$home"
		export GOMODCACHE="$home/modules" GOBIN="$home/bin" PATH="$home/bin:$PATH"
		case $route in
		git) from_git ;;
		zip) from_zip ;;
		*) fail "usage: $0 [git|zip]..." ;;
		esac
		step go install "$module/cmd/carina@latest" 2>&1 | grep -v '^go: downloading' >&2
		"$GOBIN/carina" version | grep -F "$version" || fail "carina $version was not installed"
		try scripted
		try compiled --go
	)
	rm -rf "$home"
done
echo "Installed copies work."
