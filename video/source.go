package video

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/carina-engine/carina/asset"
)

const copyPrefix = "carina-film-"

// onDisk returns an absolute path at which ffmpeg finds a film. One that is
// packed or embedded is copied to a temporary file, since a pipe cannot seek.
func onDisk(ctx context.Context, assets *asset.Server, id asset.ID) (path string, copied bool, err error) {
	r, err := assets.Open(id) // this holds it to the assigns and the limit of size
	if err != nil {
		return "", false, err
	}
	defer r.Close()
	if path, err := assets.Path(id); err == nil && filepath.IsAbs(path) {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path, false, nil
		}
	}
	if path, err = copyOut(ctx, r); err != nil {
		return "", false, fmt.Errorf("%s: cannot be unpacked for ffmpeg: %w", assets.Describe(id), err)
	}
	return path, true, nil
}

func copyOut(ctx context.Context, r *asset.Reader) (string, error) {
	dir, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	removeOldCopies(dir)
	file, err := os.CreateTemp(dir, copyPrefix)
	if err != nil {
		return "", err
	}
	for from := io.NewSectionReader(r, 0, r.Size()); err == nil; {
		if _, err = io.CopyN(file, from, 4<<20); err == nil {
			err = ctx.Err()
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

// removeOldCopies clears up after games that crashed. A copy in a loop may be
// in use for long, so only those of a week ago go.
func removeOldCopies(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), copyPrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && time.Since(info.ModTime()) > 7*24*time.Hour {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // it may be another user's
		}
	}
}
