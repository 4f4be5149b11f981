#!/bin/sh
# Checks the repository's JavaScript and TypeScript with Biome and tsc.
#
# Both are native programs. Only their launchers need a Node.js newer than the
# version 12 of Ubuntu 22.04 and Debian 11, so the programs are run directly.
set -eu
cd "$(dirname "$0")/.."

stamp=node_modules/.installed-lock.json
if ! cmp -s package-lock.json "$stamp"; then
	echo "Installing Biome and TypeScript into node_modules with npm."
	# npm leaves out a native program whose package asks for a newer Node.js.
	if [ "$(node -p 'parseInt(process.versions.node)')" -lt 18 ]; then
		export npm_config_node_version=18.0.0
	fi
	npm ci --include=dev --ignore-scripts
	cp package-lock.json "$stamp"
fi

# tool runs the first of its arguments that works here, up to "--", with the rest.
tool() {
	found=
	while [ "$1" != -- ]; do
		if [ -z "$found" ] && "$1" --version >/dev/null 2>&1; then found=$1; fi
		shift
	done
	shift
	if [ -z "$found" ]; then
		echo "npm installed no such program for this system. Remove node_modules and try again with Node.js 18 or later." >&2
		exit 1
	fi
	"$found" "$@"
}

echo "biome lint"
tool node_modules/@biomejs/cli-*/biome node_modules/.bin/biome -- lint --error-on-warnings --no-errors-on-unmatched .

# Each game is checked against its own typings, which know its components and actions.
work=out/types
status=0
rm -rf "$work"
mkdir -p "$work"
go build -o "$work/carina" ./cmd/carina
tsc() { tool node_modules/@typescript/typescript-*/lib/tsc node_modules/.bin/tsc -- --noEmit --project "$1" || status=1; }

# check takes a folder of scripts and, unless the engine's typings will do, their game.
check() {
	echo "tsc $1"
	project=$work/$(printf %s "$1" | tr / -)
	mkdir "$project"
	flags=
	# That game starts a server, which must not take a player's port or accounts.
	if [ "$1" = games/online ]; then flags="--listen 127.0.0.1:0 --database $project/online.db"; fi
	# shellcheck disable=SC2086 # one word a flag
	if [ "${2-}" ]; then "$work/carina" types "$2" --out "$project/carina.d.ts" $flags || status=1; else cp "$work/carina.d.ts" "$project"; fi
	cat >"$project/tsconfig.json" <<-EOF
		{ "extends": "../../../tsconfig.json", "include": ["carina.d.ts", "../../../$1"], "exclude": ["../../../$1/carina.d.ts"] }
	EOF
	tsc "$project"
}

(cd "$work" && ./carina types) # the engine's, which editors find through tsconfig.json
check internal/scripttest
for game in games/* examples/* internal/typings/testdata/game; do
	if find "$game" -name '*.[jt]s' | grep -q .; then check "$game" "$game"; fi
done

# A new game is checked as its owner would check it.
echo "tsc carina new"
"$work/carina" new "$work/new" >/dev/null
tsc "$work/new"
check cmd/carina/templates/common # a Go game starts with the engine's typings
exit $status
