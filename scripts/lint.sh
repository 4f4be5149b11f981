#!/bin/sh
# Checks every Go module of the repository with gofmt and golangci-lint, which
# includes vet.
set -eu
cd "$(dirname "$0")/.."
root=$PWD

version=2.15.0
# The linter cannot read code for a newer Go than the one that built it.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/carina/golangci-lint-$version-$(go env GOVERSION | cut -d. -f1,2)

is_pinned() { [ "$("$1" version --short 2>/dev/null)" = "$version" ]; }

linter=golangci-lint
if ! is_pinned "$linter"; then
	linter=$tools/golangci-lint
fi
if ! is_pinned "$linter"; then
	echo "Building golangci-lint $version into $tools. This takes a few minutes, once."
	GOBIN=$tools CGO_ENABLED=0 go install -gcflags=all=-dwarf=false -ldflags=-w \
		"github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version"
fi

echo "gofmt"
unformatted=$(find . \( -name node_modules -o -name testdata -o -name '.?*' \) -prune -o -name '*.go' \
	-exec "$(go env GOROOT)/bin/gofmt" -l {} +)
if [ -n "$unformatted" ]; then
	printf '%s\n' "These files need gofmt -w:" "$unformatted" >&2
	exit 1
fi

modules=$(find . \( -name node_modules -o -name testdata -o -name '.?*' \) -prune -o -name go.mod -print)
for module in $modules; do
	folder=$(dirname "$module")
	cd "$root/$folder"
	echo "golangci-lint in $folder"
	"$linter" run --allow-parallel-runners --config "$root/.golangci.yml" ./...
done
