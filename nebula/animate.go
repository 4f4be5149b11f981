package nebula

import (
	"math"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/format/nanim"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/systems"
	"github.com/carina-engine/carina/variables"
)

// animated is the tag of a node that has been given an animator.
type animated struct{}

// player applies the animators to their nodes.
type player struct {
	*Plugin
	variables                    *variables.Plugin // or nil
	animated                     ecs.Map[animated]
	materials                    ecs.Map[render.Material]
	nodes                        *ecs.Query
	list                         []ecs.Entity
	base, moves, curves, mapping ecs.ID
	vectors, floats, ints        ecs.ID
	files                        map[string]*nanim.File // nil for one that failed
	generation                   uint64
}

func newPlayer(p *Plugin) *player {
	w := p.app.World
	pl := &player{
		Plugin: p, animated: ecs.NewMap[animated](w), materials: ecs.NewMap[render.Material](w),
		nodes: ecs.NewQuery(w, ecs.With[animated](), ecs.With[transformNode](), ecs.IncludeLocal()),
		base:  ecs.IDOf[animatorNode](w), moves: ecs.IDOf[transformAnimator](w), curves: ecs.IDOf[curveAnimator](w), mapping: ecs.IDOf[uvAnimator](w),
		vectors: ecs.IDOf[vectorAnimator](w), floats: ecs.IDOf[floatAnimator](w), ints: ecs.IDOf[intAnimator](w), files: map[string]*nanim.File{},
	}
	pl.variables, _ = app.Find[*variables.Plugin](p.app)
	p.app.Assets.AddKind(func(id asset.ID) error {
		_, err := asset.Load(p.app.Assets, id, nanim.Decode)
		return err
	}, ".nanim2", ".nax2")
	p.app.Systems.Add(systems.TickAnimation, "nebula.animate", pl.update)
	return pl
}

// animators yields a node's animators, in the order in which they were added.
func (p *player) animators(node ecs.Entity, each func(e ecs.Entity, m moment)) {
	for _, item := range p.states.Read(node).Items {
		if item.Field != animator.name {
			continue
		}
		if e, ok := p.app.Registry.Deref(node, registry.Ref(item.Text)); ok && p.app.World.Has(e, p.base) && (node.IsLocal() || !e.IsLocal()) {
			st := p.states.Read(e)
			each(e, moment{st, p.channel(st.Settings.text(channel)), st.Settings.text(loopType) == "loop"})
		}
	}
}

// channel returns the value of the variable that drives an animator.
func (p *player) channel(name string) (value float64) {
	switch {
	case name == "time":
		return float64(p.app.Systems.Clock().Tick) / float64(p.app.Systems.TickRate())
	case name == "one":
		return 1
	case p.variables != nil:
		value, _ = variables.Get[float64](p.variables, name) // 0 until the game sets it
	}
	return value
}

func (p *player) update(systems.Tick) {
	p.list = p.list[:0]
	for rows := range p.nodes.Chunks() {
		p.list = append(p.list, rows.Entities()...)
	}
	w := p.app.World
	for _, node := range p.list {
		p.animators(node, func(e ecs.Entity, m moment) {
			switch {
			case w.Has(e, p.moves):
				p.move(node, m)
			case w.Has(e, p.curves):
				p.follow(node, e, m)
			case w.Has(e, p.mapping):
				p.slide(node, m)
			default:
				p.shade(node, e, m)
			}
		})
	}
}

func (p *player) move(node ecs.Entity, m moment) {
	t := *p.transforms.Read(node)
	if v, ok := m.sample(quatKeys, ""); ok {
		t.Rotation = quatAt(v[:])
	}
	if v, ok := m.sample(eulerKeys, ""); ok {
		t.Rotation = turnBy(v[:])
	}
	if v, ok := m.sample(scaleKeys, ""); ok {
		t.Scale = vec3(v)
	}
	v, placed := m.sample(posKeys, "")
	p.pose(node, vec3(v), placed, t.Rotation, t.Scale)
}

// pose turns and scales a node about its pivots, and if placed, moves it.
func (p *player) pose(node ecs.Entity, at geom.Vec3, placed bool, rotation geom.Quat, size geom.Vec3) {
	s, was := p.states.Read(node).Settings, *p.transforms.Read(node)
	if !placed {
		// The position that was set is exact, where undoing the pivots would drift.
		shift := pivotShift(s, was)
		if at = was.Position.Sub(shift); at.Sub(s.point(position)).Len() < 1e-5*shift.Len()+1e-6*min(shift.Len(), 1)*at.Len() {
			at = s.point(position)
		}
	}
	t := was
	t.Rotation, t.Scale = rotation, size
	t.Position = at.Add(pivotShift(s, t))
	if t != was && t.Position.IsFinite() && rotation.IsFinite() && size.Len() < 1e15 {
		*p.transforms.Get(node) = t
	}
}

// follow plays three curves of a file: the position, the rotation and the scale.
func (p *player) follow(node, e ecs.Entity, m moment) {
	f, group := p.file(e, m.Settings.text(animation)), 0
	if i := m.Settings.index(animationGroup, ""); i >= 0 {
		group = int(m.Settings[i].Numbers[0])
	}
	if f == nil || group < 0 || group >= len(f.Groups) || len(f.Groups[group].Curves) < 3 {
		return
	}
	g := &f.Groups[group]
	vector := func(curve int) geom.Vec3 {
		a, b, share := f.Around(g, &g.Curves[curve], m.time)
		return geom.V3(a[0], a[1], a[2]).Lerp(geom.V3(b[0], b[1], b[2]), share)
	}
	quat := func(v [4]float32) geom.Quat { return geom.Quat{X: v[0], Y: v[1], Z: v[2], W: v[3]}.Normalize() }
	a, b, share := f.Around(g, &g.Curves[1], m.time)
	p.pose(node, vector(0), true, quat(a).Slerp(quat(b), share), vector(2))
}

func (p *player) file(e ecs.Entity, name string) *nanim.File {
	if generation := p.app.Assets.Generation(); generation != p.generation {
		p.generation = generation
		clear(p.files)
	}
	f, known := p.files[name]
	if !known && name != "" {
		var err error
		if f, err = asset.Load(p.app.Assets, asset.ID(name), nanim.Decode); err != nil {
			f = nil
			p.warnf("%s: %v; its nodes stand still", p.app.Registry.Describe(e), err)
		}
		p.files[name] = f
	}
	return f
}

// slide plays the keys of the first texture layer, which is the one drawn.
func (p *player) slide(node ecs.Entity, m moment) {
	if v, ok := m.sample(uvPosKeys, firstLayer); ok {
		p.setMapping(node, uvPos, v[:])
	}
	if v, ok := m.sample(uvScaleKeys, firstLayer); ok {
		p.setMapping(node, uvScale, v[:])
	}
}

// mappingOnly is the material that a shape gets to move its texture.
var mappingOnly = render.Material{Roughness: 1}

func (p *player) setMapping(node ecs.Entity, f *field, numbers []float64) {
	const most = 1e6
	v := geom.V2(float32(min(max(numbers[0], -most), most)), float32(min(max(numbers[1], -most), most)))
	if p.classOf(node).view != modelView {
		return
	} else if !p.materials.Has(node) {
		if f == uvPos && v == (geom.Vec2{}) || f == uvScale && v == geom.V2(1, 1) {
			return
		}
		p.materials.Set(node, mappingOnly)
	}
	if m := p.materials.Get(node); f == uvPos {
		m.UVOffset = v
	} else {
		m.UVScale = v
	}
}

// keysOf returns the keys of a shader's animator, and the kind of parameter that they set.
func (p *player) keysOf(e ecs.Entity) (keys, param *field) {
	switch w := p.app.World; {
	case w.Has(e, p.vectors):
		return vectorKeys, vectorParam
	case w.Has(e, p.floats):
		return floatKeys, floatParam
	case w.Has(e, p.ints):
		return intKeys, intParam
	}
	return nil, nil
}

// shade sets the parameters that show. The others are worked out when they are read.
func (p *player) shade(node, e ecs.Entity, m moment) {
	keys, param := p.keysOf(e)
	if keys == nil {
		return
	}
	v, ok := m.sample(keys, "")
	name, view, s := m.Settings.text(paramName), p.classOf(node).view, p.states.Read(node).Settings
	switch color := geom.RGBA(float32(v[0]), float32(v[1]), float32(v[2]), float32(v[3])); {
	case !ok || view == 0:
	case param == vectorParam && view == modelView && name == "MatDiffuse":
		p.veil.models.Get(node).Tint = color
	case param == vectorParam && view == lightView && name == "LightDiffuse":
		p.veil.lights.Get(node).Color = color
	case param == floatParam && view == lightView && name == "LightRange":
		l := p.veil.lights.Get(node)
		if l.Range = max(color.R, 0); l.Kind != render.Directional && !s.has(floatAttr, intensityAttr) {
			l.Intensity = intensityOver(l.Range)
		}
	case param == intParam:
		if i, n := s.index(intParam, name), math.Round(v[0]); i < 0 || s[i].Numbers[0] != n {
			_ = p.set(node, intParam, setting{Key: name, Numbers: []float64{n}}) // only a full node refuses
		}
	}
}

// overlay returns a number or vector parameter as the node's animators have it now.
func (p *player) overlay(node ecs.Entity, f *field, v setting) setting {
	p.animators(node, func(e ecs.Entity, m moment) {
		if keys, param := p.keysOf(e); param == f && f != intParam && m.Settings.text(paramName) == v.Key {
			if now, ok := m.sample(keys, ""); ok {
				v.Numbers = now[:len(f.letters)]
			}
		}
	})
	return v
}
