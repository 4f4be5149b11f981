package prefs

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/plain"
)

const (
	fileID  = asset.ID("user:prefs.json")
	version = 1

	maxNesting = 256
)

// file is prefs.json.
type file struct {
	Version int                        `json:"version"`
	Values  map[string]json.RawMessage `json:"values"`
}

// damageError is a file that can be read but not understood.
type damageError struct {
	error
	data []byte
}

// read returns a file without values if there is none, and after an error.
func read(assets *asset.Server) (file, error) {
	empty := file{Version: version, Values: map[string]json.RawMessage{}}
	data, err := assets.Read(fileID)
	if errors.Is(err, fs.ErrNotExist) {
		return empty, nil
	} else if err != nil {
		return empty, err
	}
	var f file
	// An editor on Windows may have added a byte order mark, or saved UTF-16.
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err == nil {
		err = json.Unmarshal(text, &f)
	}
	name := assets.Describe(fileID)
	switch {
	case f.Version > version:
		return empty, fmt.Errorf("%s is of version %d, from a newer game; this one knows %d", name, f.Version, version)
	case plain.TooDeep(text, maxNesting+3) >= 0: // the file's two objects, and a vector at the bottom
		return empty, &damageError{fmt.Errorf("%s: a value is nested more than %d deep", name, maxNesting), data}
	case err != nil:
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			name = fmt.Sprintf("%s:%d", name, 1+bytes.Count(text[:min(int(syntax.Offset), len(text))], []byte("\n")))
		} else {
			err = errors.New(`expected an object with a "version" number and a "values" object`)
		}
		return empty, &damageError{fmt.Errorf("%s: %w", name, err), data}
	case f.Version < 1 || f.Values == nil:
		return empty, &damageError{fmt.Errorf(`%s: it lacks its "version" or its "values"`, name), data}
	}
	return f, nil
}

func write(assets *asset.Server, f file) error {
	data, err := json.MarshalIndent(f, "", "  ")
	if err != nil {
		return err
	}
	return assets.Write(fileID, append(data, '\n'))
}

// setAside keeps a damaged file's bytes under a name that holds nothing else,
// and returns that name.
func setAside(assets *asset.Server, data []byte) (string, error) {
	for n := 1; ; n++ {
		id := asset.ID(fmt.Sprintf("user:prefs.damaged-%d.json", n))
		switch old, err := assets.Read(id); {
		case errors.Is(err, fs.ErrNotExist):
			return assets.Describe(id), assets.Write(id, data)
		case err != nil || bytes.Equal(old, data):
			return assets.Describe(id), err
		}
	}
}
