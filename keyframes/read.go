package keyframes

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/carina-engine/carina/internal/datafile"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/tween"
)

const (
	fileVersion = 1
	extension   = ".keys.toml"
	// latest keeps sums of times exact enough, and finite.
	latest = 1e9
)

// clip is a Clip whose form has been checked. Its values are checked when they
// meet a member.
type clip struct {
	tracks   []track
	events   []Event // in the order of time
	duration float64
	hash     uint64
	file     *datafile.File // nil for a value
}

type track struct {
	Track
	curves []*curve // one for each member that it has met
}

func decode(data []byte) (*clip, error) {
	f, err := datafile.Parse(data, fileVersion)
	if err != nil {
		return nil, err
	}
	return readClip(f.Top, f)
}

func hashOf(top map[string]any) uint64 {
	h := fnv.New64a()
	fmt.Fprintf(h, "%#v", top)
	return h.Sum64() | 1
}

func readClip(top map[string]any, file *datafile.File) (*clip, error) {
	c := &clip{file: file, hash: hashOf(top)}
	_, err := datafile.Table(top, "tracks", "events", "duration")
	err = cmp.Or(err, list(top, "tracks", &c.tracks, readTrack), list(top, "events", &c.events, readEvent), seconds(top, "duration", &c.duration))
	if err == nil && len(c.tracks)+len(c.events) == 0 {
		err = errors.New("a clip needs tracks or events")
	}
	if err != nil {
		return nil, file.Locate(err)
	}
	var last float64
	for _, t := range c.tracks {
		last = max(last, t.Keys[len(t.Keys)-1].Time)
	}
	for i, e := range c.events {
		if last = max(last, e.Time); c.duration > 0 && e.Time > c.duration {
			return nil, file.Locate(datafile.At(fmt.Errorf("%v is after the clip's duration, %v", e.Time, c.duration), "events", i, "time"))
		}
	}
	c.duration = cmp.Or(c.duration, last)
	slices.SortStableFunc(c.events, func(a, b Event) int { return cmp.Compare(a.Time, b.Time) })
	return c, nil
}

func readTrack(value any) (t track, err error) {
	table, err := datafile.Table(value, "path", "member", "interpolation", "keys")
	if err = cmp.Or(err, field(table, "path", &t.Path), field(table, "member", &t.Member),
		field(table, "interpolation", &t.Interpolation), list(table, "keys", &t.Keys, readKey)); err != nil {
		return t, err
	}
	if t.Member == "" || len(t.Keys) == 0 {
		return t, errors.New("a track needs a member and at least one key")
	}
	for i, k := range t.Keys {
		switch {
		case i > 0 && k.Time < t.Keys[i-1].Time:
			err = fmt.Errorf("its time, %v, is before that of the key before it, %v", k.Time, t.Keys[i-1].Time)
		case (k.In != nil || k.Out != nil) && t.Interpolation != Cubic:
			err = errors.New(`in and out are for a track whose interpolation is "cubic"`)
		case k.Ease != tween.Linear && (i == 0 || t.Interpolation == Step):
			err = errors.New("an ease paces the way to its key, and there is no way to a first key or a step")
		}
		if err != nil {
			return t, datafile.At(err, "keys", i)
		}
	}
	return t, nil
}

func readKey(value any) (k Key, err error) {
	if short, ok := value.([]any); ok && (len(short) == 2 || len(short) == 3) {
		long := map[string]any{}
		for i, name := range []string{"time", "value", "ease"}[:len(short)] {
			long[name] = short[i]
		}
		value = long
	} else if _, ok := value.(map[string]any); !ok {
		return k, errors.New("expected [time, value], [time, value, ease], or a table with time and value")
	}
	table, err := datafile.Table(value, "time", "value", "ease", "in", "out")
	if _, valued := table["value"]; err == nil && (table["time"] == nil || !valued) {
		err = errors.New("a key needs a time and a value")
	}
	k.Value = table["value"]
	err = cmp.Or(err, seconds(table, "time", &k.Time), field(table, "ease", &k.Ease), slope(table, "in", &k.In), slope(table, "out", &k.Out))
	return k, err
}

func readEvent(value any) (e Event, err error) {
	table, err := datafile.Table(value, "time", "name")
	if err = cmp.Or(err, seconds(table, "time", &e.Time), field(table, "name", &e.Name)); err == nil && (table["time"] == nil || e.Name == "") {
		err = errors.New("an event needs a time and a name")
	}
	return e, err
}

// field reads a key of a table, if that is there.
func field[T any](table map[string]any, key string, into *T) (err error) {
	if value, given := table[key]; given {
		*into, err = registry.Convert[T](value)
	}
	return datafile.At(err, key)
}

func seconds(table map[string]any, key string, into *float64) error {
	err := field(table, key, into)
	if err == nil && (*into < 0 || *into > latest) {
		err = datafile.At(fmt.Errorf("expected seconds from 0 to %v, got %v", latest, *into), key)
	}
	return err
}

func slope(table map[string]any, key string, into *[]float64) error {
	if _, alone := table[key].(float64); alone {
		*into = make([]float64, 1)
		return field(table, key, &(*into)[0])
	}
	return field(table, key, into)
}

func list[T any](table map[string]any, key string, into *[]T, read func(any) (T, error)) error {
	items, ok := table[key].([]any)
	if !ok && table[key] != nil {
		return datafile.At(errors.New("expected a list"), key)
	}
	for i, item := range items {
		v, err := read(item)
		if err != nil {
			return datafile.At(err, key, i)
		}
		*into = append(*into, v)
	}
	return nil
}
