#!/bin/sh
# Starts the sample game with the given flags. With no display it draws a
# frame of it offscreen instead.
set -eu
cd "$(dirname "$0")/.."

echo "Building the sample game. The first build compiles the OpenGL bindings, which takes a while."
if [ "$(uname -s)" != Linux ] || [ -n "${DISPLAY:-}" ]; then
	exec go run ./games/keep "$@"
fi

echo "There is no display, so the game draws its first frames offscreen."
mkdir -p out
go run ./games/keep --offscreen --frames 3 --set title=false --screenshot out/keep.png "$@"
echo "The last frame is in $PWD/out/keep.png"
