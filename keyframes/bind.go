package keyframes

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/datafile"
	"github.com/carina-engine/carina/internal/drive"
	"github.com/carina-engine/carina/registry"
)

// mostValues bounds the cache of the clips that were given as values.
const mostValues = 256

// binding is what a timeline's names stand for.
type binding struct {
	source     asset.ID
	values     registry.Values
	generation uint64
	known      bool  // the rest is of the three above
	clip       *clip // nil if there is none, or it is bad
	links      []link
}

// link is a track's target. Its curve is nil if the target does not suit it.
type link struct {
	e     ecs.Entity
	curve *curve
}

// load returns a timeline's clip, or nil if it names none.
func (p *Plugin) load(t *Timeline) (*clip, error) {
	switch empty := t.Clip.Equal(registry.Values{}); {
	case t.Source != "" && !empty:
		return nil, errors.New("a timeline takes a source or a clip, not both")
	case t.Source != "":
		return asset.Load(p.app.Assets, t.Source, decode)
	case empty:
		return nil, nil
	case t.Clip.Equal(p.newest.values):
		return p.newest.clip, nil
	}
	top := t.Clip.Map()
	c := p.values[hashOf(top)]
	if c == nil {
		var err error
		if c, err = readClip(top, nil); err != nil {
			return nil, err
		}
		if len(p.values) == mostValues {
			clear(p.values)
		}
		p.values[c.hash] = c
	}
	p.newest.values, p.newest.clip = t.Clip, c
	return c, nil
}

// bind brings e's binding up to date. Tracks that cannot play are an error once,
// and the others play.
func (p *Plugin) bind(e ecs.Entity, t *Timeline, b *binding) error {
	generation := p.app.Assets.Generation()
	same := b.known && b.source == t.Source && b.values.Equal(t.Clip)
	if b.values = t.Clip; same && b.generation == generation && (b.clip == nil || b.clip.hash == t.State.Hash) {
		return nil
	}
	reloaded := same && b.clip != nil && b.clip.hash == t.State.Hash
	b.source, b.generation, b.known = t.Source, generation, true
	c, err := p.load(t)
	if reloaded && c == b.clip {
		return nil
	}
	var links []link
	if c != nil {
		restored := c.hash == t.State.Hash && len(t.State.Targets) == len(c.tracks)
		if links, err = p.linkAll(e, t, c, restored); restored {
			b.clip, b.links = c, links
			return nil
		}
	}
	if reloaded && err != nil {
		p.warn(err)
		return nil
	}
	if b.clip, b.links = c, links; c != nil {
		t.State = state{Hash: c.hash, Targets: make([]ecs.Entity, len(links)), Returning: t.State.Returning}
		for i, l := range links {
			t.State.remember(i, l.e)
		}
	}
	return err
}

// warn tells of a bad reload once, however many timelines play the file.
func (p *Plugin) warn(err error) {
	if generation := p.app.Assets.Generation(); p.warned != generation {
		p.warned = generation
		p.app.Log.Warn(fmt.Sprintf("%v; the old keys stay", err))
	}
}

func (s *state) remember(track int, e ecs.Entity) {
	if s.Targets[track] = e; e.IsLocal() {
		s.Targets[track] = ecs.Entity{}
	}
}

// linkAll finds each track's target, and returns the first failure too.
func (p *Plugin) linkAll(e ecs.Entity, t *Timeline, c *clip, restored bool) (links []link, first error) {
	links = make([]link, len(c.tracks))
	for i := range links {
		l, track := &links[i], &c.tracks[i]
		var err error
		if restored && !t.State.Targets[i].IsZero() {
			l.e = t.State.Targets[i]
		} else if l.e, err = p.app.Registry.FindFrom(e, cmp.Or(track.Path, ".")); err != nil {
			l.e, err = ecs.Entity{}, datafile.At(err, "path")
		}
		if err == nil {
			l.curve, err = p.curveOf(e, l.e, track)
		}
		if err != nil && first == nil {
			first = c.about(t.Source, i, err)
		}
	}
	return links, first
}

// about puts the file, the line and the track before an error.
func (c *clip) about(source asset.ID, track int, err error) error {
	if err = c.file.Locate(datafile.At(err, "tracks", track)); source != "" {
		return fmt.Errorf("%s: %w", source, err)
	}
	return err
}

// curveOf returns a track's keys as the numbers of e's member.
func (p *Plugin) curveOf(owner, e ecs.Entity, t *track) (*curve, error) {
	r := p.app.Registry
	if owner.IsLocal() && !e.IsLocal() {
		return nil, datafile.At(fmt.Errorf("a local timeline cannot move %s, which is simulated", r.Describe(e)), "path")
	}
	m, part, err := drive.Find(r, e, t.Member)
	if err == nil && (m.Kind == registry.Method || m.ReadOnly) {
		err = fmt.Errorf("%s cannot be set", m.Name)
	}
	if err != nil {
		return nil, datafile.At(err, "member")
	}
	if i := slices.IndexFunc(t.curves, func(c *curve) bool { return c.Member == m }); i >= 0 {
		return t.curves[i], nil
	}
	c := &curve{keys: t.Keys, style: t.Interpolation, points: make([]point, len(t.Keys)), placement: m.Owner.ID == p.scene.Transforms.ID()}
	if m.Type == reflect.TypeFor[registry.Values]() {
		if c.param, part = part, ""; c.param == "" {
			return nil, datafile.At(fmt.Errorf("name one of them, as in %s.glow", m.Name), "member")
		}
	}
	if c.Target, err = drive.New(p.app.World, m, part); err != nil {
		return nil, datafile.At(err, "member")
	}
	for i := range t.Keys {
		if err := c.convert(e, i); err != nil {
			return nil, datafile.At(err, "keys", i)
		}
	}
	if c.Kind == drive.Other {
		c.style = Step
	}
	c.shape()
	t.curves = append(t.curves, c)
	return c, nil
}

// convert fills in the time and value of point i.
func (c *curve) convert(e ecs.Entity, i int) (err error) {
	k, p := c.keys[i], &c.points[i]
	switch p.time = k.Time; {
	case c.param != "":
		kind, count := paramNumbers(k.Value, &p.value)
		if i > 0 && (kind != c.Kind || count != c.Count) {
			err = errors.New("its value is of another kind than the first key's")
		}
		c.Kind, c.Count = kind, count
	case c.Kind != drive.Other:
		p.value, err = c.Convert(e, k.Value)
	case c.Member.Type.Kind() == reflect.Bool:
		_, err = registry.Convert[bool](k.Value)
	case c.Member.Choices() != nil:
		if name, _ := k.Value.(string); !slices.Contains(c.Member.Choices(), name) {
			err = fmt.Errorf("expected one of %s, got %v", strings.Join(c.Member.Choices(), ", "), k.Value)
		}
	case c.Member.Type.Kind() == reflect.String:
		_, err = registry.Convert[string](k.Value)
	}
	for _, slope := range [][]float64{k.In, k.Out} {
		if err == nil && slope != nil && len(slope) != c.Count {
			err = fmt.Errorf("a slope has %d numbers, and the value %d", len(slope), c.Count)
		}
	}
	return err
}

// paramNumbers reads a value for which no type is registered.
func paramNumbers(value any, into *drive.Numbers) (kind drive.Kind, count int) {
	switch v := value.(type) {
	case float64:
		value = []float64{v}
	case geom.Vec2:
		value = v.Mgl()
	case geom.Vec3:
		value = v.Mgl()
	case string, geom.Color:
		if c, err := registry.Convert[geom.Color](v); err == nil {
			*into = drive.Numbers{float64(c.R), float64(c.G), float64(c.B), float64(c.A)}
			return drive.Color, len(into)
		}
	}
	if numbers, err := registry.Convert[[]float64](value); err == nil && len(numbers) > 0 && len(numbers) <= len(into) {
		return drive.Real, copy(into[:], numbers)
	}
	return drive.Other, 0
}

// write gives e the value at a time, whose index is i.
func (c *curve) write(e ecs.Entity, i int, time float64) error {
	if c.Kind != drive.Other && c.param == "" {
		return c.Write(e, c.at(i, time))
	}
	value := c.keys[max(i, 0)].Value
	if c.param == "" {
		return c.Member.Set(e, value)
	}
	switch v := c.at(i, time); {
	case c.Kind == drive.Color:
		value = geom.RGBA(float32(max(v[0], 0)), float32(max(v[1], 0)), float32(max(v[2], 0)), float32(v[3]))
	case c.Count == 1:
		value = v[0]
	case c.Count > 1:
		value = []any{v[0], v[1], v[2], v[3]}[:c.Count]
	}
	all, err := c.Member.Get(e)
	if params, ok := all.(map[string]any); ok {
		params[c.param] = value
		err = c.Member.Set(e, params)
	}
	return err
}
