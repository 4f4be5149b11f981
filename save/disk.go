package save

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/carina-engine/carina/asset"
)

const (
	extension      = ".save"
	previousSuffix = ".previous"
	draftSuffix    = ".tmp"
	// A draft this old is left from a process that was killed.
	abandoned = 10 * time.Minute
)

func previousOf(path string) string {
	ext := filepath.Ext(path)
	return strings.TrimSuffix(path, ext) + previousSuffix + ext
}

func draftPrefix(path string) string { return "." + filepath.Base(path) + "." }

func draftOf(path string) string {
	return filepath.Join(filepath.Dir(path), draftPrefix(path)+rand.Text()[:8]+draftSuffix)
}

// cause drops the operation and the paths, which may be a draft's.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}

func statFile(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, cause(err)
	case !info.Mode().IsRegular(): // opening a pipe would block
		return nil, errors.New("it is a folder or a device, not a file")
	case info.Size() > asset.MaxFileSize:
		return nil, errors.New("it is larger than the limit of 1 GiB for a file")
	}
	return info, nil
}

func readFile(path string) ([]byte, error) {
	if _, err := statFile(path); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	return data, cause(err)
}

// peek reads a file's header alone.
func peek(path string) (h header, size int64, err error) {
	info, err := statFile(path)
	if err != nil {
		return h, 0, err
	}
	f, err := os.Open(path)
	if err != nil {
		return h, 0, cause(err)
	}
	defer func() { _ = f.Close() }() // it was only read
	h, err = readHeader(f, info.Size())
	return h, info.Size(), cause(err)
}

// replace writes a file, and keeps what it held as the previous one. At every
// moment each of the two names stands for a whole file, or for what it did before.
func replace(path string, data []byte) error {
	old, err := readFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	sweep(path)
	draft, err := writeDraft(path, data)
	if err != nil {
		return err
	}
	// A damaged file must not push out a sound one.
	if _, flaw := verify(old); !errors.Is(flaw, ErrDamaged) {
		err = keep(path, old)
	}
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft) // the first error is the one to tell
		return cause(err)
	}
	syncFolder(filepath.Dir(path))
	return nil
}

// keep makes a file the previous one too. A second link needs no room on the
// disk, but not every file system has them.
func keep(path string, data []byte) (err error) {
	draft := draftOf(path)
	if os.Link(path, draft) != nil {
		if draft, err = writeDraft(path, data); err != nil {
			return err
		}
	}
	err = os.Rename(draft, previousOf(path))
	_ = os.Remove(draft) // it is still there if both were links to one file
	return err
}

func writeDraft(path string, data []byte) (string, error) {
	f, err := os.OpenFile(draftOf(path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", cause(err)
	}
	if _, err = f.Write(data); err == nil {
		err = f.Sync()
	}
	if err = errors.Join(err, f.Close()); err != nil {
		_ = os.Remove(f.Name()) // the first error is the one to tell
	}
	return f.Name(), cause(err)
}

// syncFolder makes renames outlast a loss of power, where the system can.
func syncFolder(dir string) {
	if f, err := os.Open(dir); err == nil {
		_, _ = f.Sync(), f.Close()
	}
}

// sweep removes a file's abandoned drafts, as far as it can.
func sweep(path string) {
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, draftPrefix(path)) && strings.HasSuffix(name, draftSuffix) {
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandoned {
				_ = os.Remove(filepath.Join(filepath.Dir(path), name))
			}
		}
	}
}
