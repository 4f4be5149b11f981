package files

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/plain"
	"github.com/carina-engine/carina/registry"
)

// Read returns a file's bytes. Unlike the asset server's Read, it suits a tick:
// what the player's files held is recorded for replays.
func (p *Plugin) Read(id asset.ID) ([]byte, error) {
	data, err := p.journal.ReadFile(p.app.Assets, id)
	if p.journal.Sampling() {
		data = bytes.Clone(data) // it may be the recording's
	}
	return data, err
}

// Remove deletes a file or an empty folder under "user:" or "temp:", if it is
// there. Unlike the asset server's Remove, it suits a tick: a replay gets the
// result that was recorded.
func (p *Plugin) Remove(id asset.ID) error { return p.recorded("file.remove", p.app.Assets.Remove(id)) }

func (p *Plugin) registerText(r *registry.Registry) {
	r.Function("files.readText(file)", "Returns the text of a file in UTF-8, or in UTF-16 after a byte order mark.", p.readText)
	r.Function("files.readJSON(file)", "Returns the value that a JSON file holds.", p.readJSON)
	r.Function("files.writeText(file, text)", `Replaces a file under "user:" or "temp:", whole or not at all.`,
		func(id asset.ID, text string) error { return p.write(id, []byte(text)) })
	r.Function("files.writeJSON(file, value)", "Is writeText for a value as JSON. A vector becomes a list of numbers.", p.writeJSON)
	r.Function("files.remove(file)", `Deletes a file or an empty folder under "user:" or "temp:", if it is there.`, p.Remove)
	r.Function("files.exists(file)", "Whether a name leads to a file or a folder.", p.exists)
	r.Function("files.list(folder)", "Returns the sorted names in a folder or zip pack. Those of folders end in a slash.", p.list)
}

func (p *Plugin) exists(id asset.ID) bool {
	_, err := p.journal.AboutFile(p.app.Assets, "file.exists:", id, func() ([]byte, error) { return nil, p.app.Assets.Exists(id) })
	return err == nil
}

func (p *Plugin) list(id asset.ID) ([]string, error) {
	data, err := p.journal.AboutFile(p.app.Assets, "file.list:", id, func() ([]byte, error) {
		names, err := p.app.Assets.List(id)
		return []byte(strings.Join(names, "\x00")), err
	})
	return strings.FieldsFunc(string(data), func(c rune) bool { return c == 0 }), err
}

func (p *Plugin) readText(id asset.ID) (string, error) {
	data, err := p.journal.ReadFile(p.app.Assets, id)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	}
	return string(data), err
}

// mostNesting is within what scripts can be handed.
const mostNesting = 32

func (p *Plugin) readJSON(id asset.ID) (value any, err error) {
	text, err := p.readText(id)
	if err != nil {
		return nil, err
	}
	name := string(id) // not its path, which a tick must not see
	if plain.TooDeep(text, mostNesting) >= 0 {
		return nil, fmt.Errorf("%s: it nests more than %d deep", name, mostNesting)
	}
	err = json.Unmarshal([]byte(text), &value)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		name = fmt.Sprintf("%s:%d", name, 1+strings.Count(text[:min(int(syntax.Offset), len(text))], "\n"))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return value, nil
}

func (p *Plugin) writeJSON(id asset.ID, value any) error {
	value, err := jsonValue(value, 0)
	if err != nil {
		return fmt.Errorf("%s: %w", id, err)
	}
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return fmt.Errorf("%s: %w", id, err)
	}
	return p.write(id, append(data, '\n'))
}

// jsonValue copies a script's value, with lists for vectors.
func jsonValue(value any, depth int) (_ any, err error) {
	if depth > mostNesting {
		return nil, fmt.Errorf("the value nests more than %d deep", mostNesting)
	}
	switch v := value.(type) {
	case nil, bool, float64, string:
		return v, nil
	case registry.Word:
		return string(v), nil
	case []any:
		list := make([]any, len(v))
		for i := 0; i < len(v) && err == nil; i++ {
			list[i], err = jsonValue(v[i], depth+1)
		}
		return list, err
	case map[string]any:
		object := make(map[string]any, len(v))
		for key, item := range v {
			if object[key], err = jsonValue(item, depth+1); err != nil {
				return nil, err
			}
		}
		return object, nil
	}
	var lanes []float32
	if v := reflect.ValueOf(value); v.Kind() == reflect.Struct {
		for _, lane := range v.Fields() {
			if lane.CanFloat() {
				lanes = append(lanes, float32(lane.Float()))
			}
		}
	}
	if lanes == nil {
		return nil, errors.New("JSON holds numbers, strings, booleans, vectors, lists and plain objects, but no function or node")
	}
	return lanes, nil
}

func (p *Plugin) write(id asset.ID, data []byte) error {
	return p.recorded("file.write", p.app.Assets.Write(id, data))
}

// recorded returns the result of a change to a file. The change goes ahead in a
// replay too, whose "user:" is not the player's, but the game learns what
// happened when it was recorded.
func (p *Plugin) recorded(kind string, failure error) error {
	_, err := p.journal.Sample(kind, func() ([]byte, error) { return nil, failure })
	return err
}
