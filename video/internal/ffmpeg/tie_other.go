//go:build !linux && !windows

package ffmpeg

import (
	"os"
	"os/exec"
)

// startTied starts a program. If this one dies, its next write to the broken
// pipe ends it.
func startTied(cmd *exec.Cmd, _ *os.File) (release func(), err error) {
	return func() {}, cmd.Start()
}
