package anim

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/datafile"
	"github.com/carina-engine/carina/internal/rig"
)

// binding is a plan fitted to a rig, which all such characters share. What it could
// not find plays as nothing.
type binding struct {
	rig    *rig.Rig
	source asset.ID
	title  string // the source, for messages
	plan   *plan
	err    error // the first mistake

	names   names
	motions []*motion
	masks   []*rig.Mask // by layer
	pin     rig.Pin     // its Joint is rig.NoParent if nothing travels

	morphs memo[string, rig.Morph]
	limbs  memo[chain, rig.Limb]
}

func (l *library) newBinding(r *rig.Rig, source asset.ID, p *plan) *binding {
	b := &binding{rig: r, source: source, title: string(source), plan: p, names: names{owner: r.Source, kind: "clip"}}
	if p.file != nil {
		b.title = l.app.Assets.Describe(source)
	}
	for _, c := range r.Clips() {
		b.addClip(c.Key, c)
	}
	for i, id := range p.libraries {
		b.note(b.addLibrary(id, l.finder.Load), "libraries", i)
	}
	b.bindRoot()
	b.bindBlends()
	for _, layer := range p.layers {
		for i, s := range layer.states {
			if s.clip != "" {
				_, err := b.find(s.clip)
				b.note(datafile.At(err, "states", i, "clip"), layer.place...)
			}
		}
		mask, err := layer.maskOf(r)
		b.note(err, layer.place...)
		b.masks = append(b.masks, mask)
	}
	return b
}

func (b *binding) note(err error, place ...any) {
	if b.err == nil && err != nil {
		b.err = fmt.Errorf("%s: %w", b.title, b.plan.file.Locate(datafile.At(err, place...)))
	}
}

// addClip leaves a name that is taken to the clip that has it.
func (b *binding) addClip(name string, c *rig.Clip) {
	if b.names.add(name) == nil {
		b.motions = append(b.motions, &motion{clips: []*rig.Clip{c}, length: float64(c.Duration)})
	}
}

func (b *binding) addLibrary(id asset.ID, load func(string) (*rig.Rig, error)) error {
	from, err := load(string(id))
	if err != nil {
		return err
	} else if from == nil || len(from.Clips()) == 0 {
		return fmt.Errorf("%q has no clips", id)
	}
	var adopted int
	for _, c := range from.Clips() {
		own, failed := b.rig.Adopt(from, c)
		if err = cmp.Or(err, failed); failed != nil {
			continue
		}
		adopted++
		b.addClip(c.Key, own)
		// Tools that export a file for each clip tend to give all of them one name.
		if name := path.Base(strings.ReplaceAll(string(id), ":", "/")); len(from.Clips()) == 1 {
			b.addClip(strings.TrimSuffix(name, path.Ext(name)), own)
		}
	}
	if adopted > 0 {
		return nil // the others may be for a prop that this model lacks
	}
	return err
}

// bindRoot runs while the motions are all clips.
func (b *binding) bindRoot() {
	root := b.plan.root
	b.pin = rig.Pin{Joint: rig.NoParent, Vertical: root.Vertical, Turn: !root.Straight}
	if root.Joint == "" {
		var clips []*rig.Clip
		for _, m := range b.motions {
			clips = append(clips, m.clips[0])
		}
		b.pin.Joint = b.rig.Root(clips...)
	} else if joint, err := b.rig.Joint(root.Joint); err == nil {
		b.pin.Joint = joint
	} else {
		b.note(err, "root", "joint")
	}
}

// bindBlends places the markers too, since blend spaces inherit those of clips.
func (b *binding) bindBlends() {
	parts := map[*motion][]*motion{}
	for i := range b.plan.blends {
		m := &motion{blend: &b.plan.blends[i], length: 1}
		for j, name := range m.blend.clips {
			part, err := b.find(name)
			if err == nil && part.blend != nil {
				err = fmt.Errorf("%q is a blend space, and a point needs a clip", name)
			}
			if b.note(err, "blends", i, "points", j, "clip"); err == nil {
				m.clips, parts[m] = append(m.clips, part.clips[0]), append(parts[m], part)
			}
		}
		if len(m.clips) == len(m.blend.clips) {
			err := b.names.add(m.blend.name)
			if b.note(err, "blends", i, "name"); err == nil {
				b.motions = append(b.motions, m)
			}
		}
	}
	const slack = 1e-3 // a length that was typed may be rounded up
	for i, k := range b.plan.markers {
		if m, err := b.find(k.Clip); err != nil {
			b.note(err, "events", i, "clip")
		} else if time := float64(k.Time); time > m.length+slack {
			b.note(fmt.Errorf("%v is past the end of %q, at %v", k.Time, k.Clip, float32(m.length)), "events", i, "time")
		} else {
			m.markers = append(m.markers, marker{name: k.Name, time: min(time, m.length)})
		}
	}
	for _, m := range b.motions { // clips come first
		m.inherit(parts[m])
		m.sortMarkers()
	}
}

func (l *layerPlan) maskOf(r *rig.Rig) (*rig.Mask, error) {
	if len(l.mask)+len(l.except)+len(l.partly) == 0 {
		return nil, nil
	}
	var branches []rig.Branch
	for joint, parent := range r.Parents {
		if parent == rig.NoParent && len(l.mask) == 0 {
			branches = append(branches, rig.Branch{Joint: r.Names.Path(joint), Weight: 1})
		}
	}
	for i, name := range slices.Concat(l.mask, l.except) {
		if _, err := r.Joint(name); err != nil && i < len(l.mask) {
			return nil, datafile.At(err, "mask", i)
		} else if err != nil {
			return nil, datafile.At(err, "except", i-len(l.mask))
		}
		branches = append(branches, rig.Branch{Joint: name, Weight: numberOf(i < len(l.mask))})
	}
	for i, part := range l.partly {
		if _, err := r.Joint(part.Joint); err != nil {
			return nil, datafile.At(err, "partly", i)
		}
		branches = append(branches, rig.Branch{Joint: part.Joint, Weight: part.Weight})
	}
	return r.Mask(branches...)
}

// motion returns nil for a name that it lacks.
func (b *binding) motion(name string) *motion {
	if name != "" {
		if i, ok := b.names.index[name]; ok {
			return b.motions[i]
		}
	}
	return nil
}

func (b *binding) find(name string) (*motion, error) {
	i, err := b.names.find(name)
	if err != nil {
		return nil, err
	}
	return b.motions[i], nil
}

// memo remembers what a rig has been asked, for all workers.
type memo[K comparable, V any] struct {
	sync.RWMutex
	answers map[K]answer[V]
}

type answer[V any] struct {
	value V
	err   error
}

func (m *memo[K, V]) get(key K, ask func(K) (V, error)) (V, error) {
	m.RLock()
	a, ok := m.answers[key]
	m.RUnlock()
	if !ok {
		a.value, a.err = ask(key)
		m.Lock()
		defer m.Unlock()
		if m.answers == nil {
			m.answers = map[K]answer[V]{}
		}
		m.answers[key] = a
	}
	return a.value, a.err
}
