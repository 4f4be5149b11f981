package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/carina-engine/carina/asset"
)

// Stat is os.Stat with an error that starts with the file's name.
func Stat(name string) (fs.FileInfo, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, errors.Unwrap(err))
	}
	return info, nil
}

// NameFile returns the asset id of a file on the command line, which is a path
// or, failing that, may start with an assign.
func NameFile(assets *asset.Server, file string) (asset.ID, error) {
	if _, err := Stat(file); err != nil {
		if _, unknown := assets.Resolve(asset.ID(file)); unknown == nil && slices.Contains([]byte(file), ':') {
			return asset.ID(file), nil
		}
		if _, noFolder := Stat(filepath.Dir(file)); noFolder != nil {
			return "", err
		}
	}
	return asset.ID("file:" + filepath.Base(file)), assets.AssignDir("file", filepath.Dir(file))
}
