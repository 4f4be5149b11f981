package ffmpeg

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// startTied starts a program that the system kills if this one dies. A group of
// its own keeps the terminal's Ctrl-C from it.
func startTied(cmd *exec.Cmd, out *os.File) (release func(), err error) {
	if raw, err := out.SyscallConn(); err == nil {
		// A picture of megabytes takes far fewer turns through a wider pipe.
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<18) })
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	return func() {}, cmd.Start()
}
