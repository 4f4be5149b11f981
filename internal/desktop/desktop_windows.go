package desktop

import (
	"os"
	"strings"

	"golang.org/x/sys/windows"
)

// JoinTerminal gives a program that has no console of its own the one that started it,
// and reports whether standard error now leads anywhere. If not, output is dropped.
func JoinTerminal() bool {
	valid := func(f *os.File) bool {
		kind, err := windows.GetFileType(windows.Handle(f.Fd()))
		return err == nil && kind != windows.FILE_TYPE_UNKNOWN
	}
	hasOut, hasErr := valid(os.Stdout), valid(os.Stderr)
	if hasOut && hasErr {
		return true
	}
	const parentProcess = ^uintptr(0)
	joined, _, _ := windows.NewLazySystemDLL("kernel32.dll").NewProc("AttachConsole").Call(parentProcess)
	name := os.DevNull
	if joined != 0 {
		name = "CONOUT$"
	}
	out, err := os.OpenFile(name, os.O_RDWR, 0)
	if err != nil {
		return hasErr
	}
	if !hasOut {
		os.Stdout = out
	}
	if !hasErr {
		os.Stderr = out
	}
	return hasErr || joined != 0
}

// Alert shows an error in a message box, and waits until that is closed.
func Alert(title, text string) {
	wide := func(s string) *uint16 { return windows.StringToUTF16Ptr(strings.ReplaceAll(s, "\x00", " ")) }
	_, _ = windows.MessageBox(0, wide(text), wide(title), windows.MB_ICONERROR|windows.MB_SETFOREGROUND) // there is no other way left to tell
}
