package physics

import (
	"maps"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/internal/meshes"
	"github.com/carina-engine/carina/render"
)

const (
	// mostIdleForms is how many forms that no collider uses are kept for a while.
	mostIdleForms = 256
)

// form is what a recipe makes: shapes, or the reason why there are none.
type form struct {
	pieces []piece
	err    error
	model  digest // of the triangles in its file, so that other files' reloads pass it by
	users  int
}

type piece struct {
	shape  *collide.Shape
	center geom.Vec3
}

// forms is the cache of shapes. Those of unused forms stay for a while, so that
// a rollback or the next bullet finds them.
type forms struct {
	all      map[recipe]*form
	idle     int
	shapes   ecs.Map[render.Shape]
	terrains ecs.Map[render.Terrain]
	models   *meshes.Source

	generation uint64 // of the assets that they were made from
}

func (fs *forms) get(r recipe, build func(recipe) ([]piece, error)) *form {
	if f := fs.all[r]; f != nil {
		return f
	}
	f := new(form)
	f.pieces, f.err = build(r)
	if r.size.IsFinite() { // a key with a NaN could never be deleted
		fs.all[r] = f
		fs.idle++
	}
	return f
}

func (fs *forms) use(f *form) {
	if f.users++; f.users == 1 {
		fs.idle--
	}
}

func (fs *forms) release(f *form) {
	if f.users--; f.users == 0 {
		fs.idle++
	}
}

func (fs *forms) releaseAll() {
	for _, f := range fs.all {
		f.users = 0
	}
	fs.idle = len(fs.all)
}

func (fs *forms) sweep() {
	maps.DeleteFunc(fs.all, func(_ recipe, f *form) bool { return f.users == 0 })
	fs.idle = 0
}

// followFiles has the colliders that are made from files made again.
func (p *Plugin) followFiles() {
	fs := &p.forms
	fs.generation = p.app.Assets.Generation()
	before := len(fs.all)
	maps.DeleteFunc(fs.all, func(r recipe, f *form) bool {
		return r.file != "" && (f.users == 0 || f.err != nil || r.origin != fromFile || f.model != p.modelDigest(r))
	})
	if len(fs.all) < before {
		for i := range p.watcher.shapes {
			p.watcher.shapes[i].since = 0
		}
	}
}

func (p *Plugin) modelDigest(r recipe) (d digest) {
	parts, _ := p.modelParts(r) // without them it matches no form that has shapes
	for _, part := range parts {
		d = d.word(uint64(part.digest()))
	}
	return d | 1
}

// formOf returns the shapes of a collider on an entity, which may be zero.
func (p *Plugin) formOf(e ecs.Entity, c *Collider, scale geom.Vec3, dynamic bool) (*form, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	r, err := p.recipeOf(e, c, scale, dynamic)
	if err != nil {
		return nil, err
	}
	f := p.forms.get(r, func(r recipe) ([]piece, error) {
		if t := p.forms.terrains.Read(e); t != nil && r.kind == HeightField {
			return p.buildTerrain(r, t)
		}
		return p.build(r, c)
	})
	if r.origin == fromFile && f.model == 0 {
		f.model = p.modelDigest(r)
	}
	return f, f.err
}
