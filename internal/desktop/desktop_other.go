//go:build !windows

package desktop

import (
	"os"
	"os/exec"
)

// JoinTerminal reports whether someone may read standard error. A desktop sends it
// to the null device or to its own log, which is a socket.
func JoinTerminal() bool {
	info, err := os.Stderr.Stat()
	null, _ := os.Stat(os.DevNull)
	return err == nil && info.Mode()&os.ModeSocket == 0 && !os.SameFile(info, null)
}

// Alert shows an error with the first of the desktop's programs for that which is
// installed. It does not wait, so it holds up no script.
func Alert(title, text string) {
	if os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return
	}
	for _, command := range [][]string{
		{"zenity", "--error", "--no-markup", "--title=" + title, "--text=" + text},
		{"kdialog", "--title=" + title, "--error=" + text},
		{"xmessage", "-center", "Cannot run " + title + "\n\n" + text},
	} {
		if exec.Command(command[0], command[1:]...).Start() == nil {
			return
		}
	}
}
