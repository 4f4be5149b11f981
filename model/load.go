package model

import (
	"cmp"
	"fmt"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/internal/textures"
	"github.com/carina-engine/carina/model/internal/prefab"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// variant is a file in one style. All of its entities share draw calls.
type variant struct {
	*prefab.Prefab
	generation uint64   // the last in which an entity took it
	untinted   bool     // a placeholder, which no tint may hide
	own        bool     // one entity's, whose nodes the game has moved or hidden: it may change in any frame
	original   *variant // that it was made from, if it is one entity's own
	levels     []level  // the coarser files, if it is named X_LOD0

	// Entities at rest share one set of skin matrices in a frame.
	restFrame uint64
	restSkin  uint32
}

type variantKey struct {
	file  *prefab.Prefab
	style prefab.Style
}

// look is a Model in the form that is drawn.
type look struct {
	file *variant // nil if there is nothing to draw
	tint drawlist.Tint
	// Of the mix that the bounds hold: its outline, and the share of them that the model fills.
	outline uint64
	bulk    float32
	of      Model // what it was worked out from
}

// shared returns m without what entities of one variant may differ in.
func (m Model) shared() Model {
	m.Tint, m.Hidden, m.Unpack, m.IgnoreExtras = geom.Color{}, false, 0, false
	return m
}

// fault is a message that has been logged.
type fault struct {
	text     string
	optional bool
}

// loader keeps each model's look, rig and bounds in step with its Model, and
// with the files on disk.
type loader struct {
	app     *app.App
	models  ecs.Map[Model]
	looks   ecs.Map[look]
	heads   ecs.Map[rig.Playhead]
	bounds  ecs.Map[scene.Bounds]
	finder  *rig.Finder[ecs.Entity]
	changed *ecs.Query
	seen    ecs.Version

	generation uint64 // of the assets that the looks hold
	variants   map[variantKey]*variant
	// found holds one run's variants, nil for those that failed, so that a
	// crowd costs one search.
	found   map[Model]*variant
	logged  map[fault]bool
	reaches reaches

	checked *drawlist.Texture
	box     *variant
}

func newLoader(a *app.App) *loader {
	w := a.World
	l := &loader{
		app: a, models: ecs.NewMap[Model](w), looks: ecs.NewMap[look](w), heads: ecs.NewMap[rig.Playhead](w), bounds: ecs.NewMap[scene.Bounds](w),
		finder:   ecs.Resource[rig.Finder[ecs.Entity]](w),
		changed:  ecs.NewQuery(w, ecs.Watch[Model](), ecs.IncludeLocal()),
		reaches:  reaches{assets: a.Assets, known: map[uint64]geom.Sphere{}},
		variants: map[variantKey]*variant{}, found: map[Model]*variant{}, logged: map[fault]bool{}, checked: prefab.Check(),
	}
	l.box = &variant{Prefab: prefab.Box(l.checked), untinted: true}
	builder := ecs.Resource[drawlist.Builder](w)
	textures.Register(a.Assets, builder)
	asset.OnRelease(a.Assets, func(p *prefab.Prefab) { p.Release(builder) })
	a.Assets.AddKind(func(id asset.ID) error {
		_, err := load(a.Assets, id)
		return err
	}, ".glb", ".gltf", ".obj", ".n3d2", ".nvx2")
	return l
}

// check returns what would fail if m were drawn.
func (l *loader) check(m *Model) error {
	if m.Optional {
		return nil
	}
	if _, err := open(l.app.Assets, m); err != nil {
		return err
	}
	_, err := textures.Load(l.app.Assets, m.Texture)
	return err
}

// fileOf returns the file that e shows, or will once update has run.
func (l *loader) fileOf(e ecs.Entity) (*prefab.Prefab, error) {
	m := l.models.Read(e)
	if m == nil {
		return nil, nil
	}
	if k := l.looks.Read(e); k.file != nil && k.of.shared() == m.shared() && l.generation == l.app.Assets.Generation() {
		return cmp.Or(k.file.original, k.file).Prefab, nil
	}
	f, err := open(l.app.Assets, m)
	if err != nil && m.Optional {
		return l.box.Prefab, nil
	}
	return f, err
}

func (l *loader) rigOf(e ecs.Entity) (*rig.Rig, error) {
	f, err := l.fileOf(e)
	if f == nil {
		return nil, err
	}
	return &f.Rig, nil
}

func (l *loader) rigIn(source string) (*rig.Rig, error) {
	f, err := load(l.app.Assets, asset.ID(source))
	if err != nil {
		return nil, err
	}
	return &f.Rig, nil
}

func (l *loader) update(systems.Tick) {
	if now := l.app.Assets.Generation(); now != l.generation {
		l.generation = now
		l.refresh()
	}
	var color geom.Color // converting one is slow, and neighbours tend to share theirs
	var tint drawlist.Tint
	for c := range l.changed.Changed(&l.seen) {
		models, looks := l.models.ReadColumn(c), l.looks.Column(c)
		for i := range models {
			m, k := &models[i], &looks[i]
			if m.shared() != k.of.shared() {
				l.attach(c.Entities()[i], k, m)
			}
			if m.Tint != k.of.Tint {
				if m.Tint != color {
					color, tint = m.Tint, drawlist.TintOf(m.Tint)
				}
				k.tint = tint
			}
			k.of = *m
		}
	}
	clear(l.found)
}

// refresh looks for every entity's files again, and lets go of the others.
func (l *loader) refresh() {
	for c := range l.changed.Chunks() {
		models, looks := l.models.ReadColumn(c), l.looks.Column(c)
		for i := range models {
			l.attach(c.Entities()[i], &looks[i], &models[i])
		}
	}
	for key, v := range l.variants {
		if v.generation != l.generation {
			delete(l.variants, key)
		}
	}
}

// attach gives e the variant of a model.
func (l *loader) attach(e ecs.Entity, k *look, m *Model) {
	v, ok := l.found[m.shared()]
	if !ok {
		v = l.variantOf(e, m)
		l.found[m.shared()] = v
	}
	head := l.heads.Get(e)
	if k.file, k.outline, head.Rig = v, 0, nil; v != nil {
		head.Rig = &v.Rig
	} else if m.Source != "" || k.of.Source != "" {
		*l.bounds.Get(e) = scene.Bounds{}
	}
}

func (l *loader) variantOf(e ecs.Entity, m *Model) *variant {
	f, err := open(l.app.Assets, m)
	if l.report(e, m, err); err != nil && m.Optional {
		return l.box
	}
	if f == nil {
		return nil
	}
	for _, warning := range f.Warnings() {
		l.report(e, m, warning)
	}
	for _, note := range f.Notes {
		l.report(e, &Model{Optional: true}, note)
	}
	key := variantKey{f, prefab.Style{Part: m.Part, Blend: m.Blend, DoubleSided: m.DoubleSided, Unlit: m.Unlit}}
	if img, err := textures.Load(l.app.Assets, m.Texture); err != nil {
		l.report(e, m, err)
		key.style.Texture = l.checked
	} else if img != nil {
		key.style.Texture = &img.Repeat
	}
	v := l.variants[key]
	isNew := v == nil
	if isNew {
		v = &variant{Prefab: f.Restyle(key.style)}
		l.variants[key] = v
	}
	if isNew || v.generation != l.generation {
		v.levels = l.levelsOf(e, *m, v)
	}
	v.generation = l.generation
	return v
}

// report logs a fault for the first entity that meets it, and ignores nil.
func (l *loader) report(e ecs.Entity, m *Model, err error) {
	if err == nil {
		return
	}
	key := fault{err.Error(), m.Optional}
	if l.logged[key] {
		return
	}
	l.logged[key] = true
	if err = fmt.Errorf("%s: %w", l.app.Registry.Describe(e), err); m.Optional {
		l.app.Log.Warn(err.Error())
	} else {
		l.app.Fail(err)
	}
}
