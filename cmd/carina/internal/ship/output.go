package ship

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The marker lists the files that a build put in its folder. No others are ever removed.
const (
	markerName = ".carina-build"
	markerHead = "carina build made these files, and replaces them:"
)

type output struct {
	name  string
	mode  fs.FileMode
	write func(io.Writer) error
}

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

// outFolder is a folder that a build may write to.
type outFolder struct {
	dir  string
	made []string // by the last build
}

// claim accepts a folder that is missing, empty, or made by a build.
func claim(dir string) (outFolder, error) {
	out := outFolder{dir: dir}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0 {
		return out, nil
	} else if err != nil {
		return out, fmt.Errorf("cannot build into %s: %w", dir, errors.Unwrap(err))
	}
	marker, _ := os.ReadFile(filepath.Join(dir, markerName)) // without one it is not ours
	lines := strings.FieldsFunc(string(marker), func(c rune) bool { return c == '\n' || c == '\r' })
	if len(lines) == 0 || lines[0] != markerHead {
		return out, fmt.Errorf("%s is not empty, and carina build did not make it; name a new or empty folder with --out", dir)
	}
	for _, entry := range entries {
		if slices.Contains(lines[1:], entry.Name()) && !entry.IsDir() {
			out.made = append(out.made, entry.Name())
		}
	}
	return out, nil
}

// write completes every file under another name before it replaces any.
func (o outFolder) write(ctx context.Context, files []output) (err error) {
	names := []string{markerHead}
	for _, f := range files {
		if _, err := os.Lstat(filepath.Join(o.dir, f.name)); err == nil && !slices.Contains(o.made, f.name) {
			return fmt.Errorf("%s is in the way, and carina build did not make it; move it, or name another folder with --out", filepath.Join(o.dir, f.name))
		}
		names = append(names, f.name)
	}
	files = append(slices.Clip(files), output{markerName, 0o666, text(strings.Join(names, "\n") + "\n")})
	_, missing := os.Stat(o.dir)
	if err := os.MkdirAll(o.dir, 0o777); err != nil {
		return err
	}
	suffix := "." + rand.Text() + ".tmp"
	draft := func(f output) string { return filepath.Join(o.dir, "."+f.name+suffix) }
	defer func() {
		for _, f := range files {
			_ = os.Remove(draft(f)) // after a success it is gone
		}
		if err != nil && missing != nil {
			_ = os.Remove(o.dir) // only an empty one goes
		}
	}()
	for _, f := range files {
		if err := create(draft(f), f.mode, f.write); err != nil {
			return err
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	for _, f := range files {
		if err := os.Rename(draft(f), filepath.Join(o.dir, f.name)); err != nil {
			return fmt.Errorf("cannot replace %s: %w", filepath.Join(o.dir, f.name), errors.Unwrap(err))
		}
	}
	for _, old := range o.made {
		// A disk may ignore letter case.
		if !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, old) }) {
			err = errors.Join(err, os.Remove(filepath.Join(o.dir, old)))
		}
	}
	return err
}

func create(name string, mode fs.FileMode, write func(io.Writer) error) error {
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	return errors.Join(write(f), f.Close())
}
