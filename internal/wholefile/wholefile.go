// Package wholefile writes a file whole or not at all.
package wholefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Replace leaves the old file as it was unless the new one is complete. It keeps
// the permissions, and any link that leads to the file. Its errors name no file.
func Replace(name string, data []byte) error {
	mode := fs.FileMode(0o644)
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	if info, err := os.Stat(name); err == nil {
		if mode = info.Mode(); !mode.IsRegular() {
			return errors.New("it is a folder or a device")
		}
	}
	f, err := os.CreateTemp(filepath.Dir(name), ".*.tmp")
	if err != nil {
		return causeOf(err)
	}
	_, err = f.Write(data)
	if err = errors.Join(causeOf(err), causeOf(f.Chmod(mode)), causeOf(f.Sync()), causeOf(f.Close())); err == nil {
		err = causeOf(os.Rename(f.Name(), name))
	}
	if err != nil {
		_ = os.Remove(f.Name()) // the first error is the one to tell
	}
	return err
}

// causeOf leaves out the temporary file's name.
func causeOf(err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		return cause
	}
	return err
}
