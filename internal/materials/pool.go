package materials

import (
	"hash/maphash"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/drawlist"
)

// Pool gives equal materials one address. Entities come and go unseen when a snapshot is restored, so it does
// not count their references: it is swept whenever it has grown enough to pay for that. The zero value is ready.
type Pool struct {
	seed      maphash.Seed
	byHash    map[uint64]*entry
	byAddress map[*drawlist.Material]*entry
	live      []*entry
	free      []*entry
	swept     int    // how many were live after the last sweep
	assets    uint64 // the generation at that time
	shaders   bool   // some may have one
}

type entry struct {
	material drawlist.Material
	inputs   drawlist.Inputs
	hash     uint64
	owner    ecs.Entity // the first to use it; zero if none does
	shared   bool       // another may too
}

// Intern returns the address of a material for an entity that had old until now. If the entity alone had that,
// it is changed in place, so a tween keeps its batch.
func (p *Pool) Intern(e ecs.Entity, old, m *drawlist.Material, inputs drawlist.Inputs) *drawlist.Material {
	if p.byHash == nil {
		p.seed, p.byHash, p.byAddress = maphash.MakeSeed(), map[uint64]*entry{}, map[*drawlist.Material]*entry{}
	}
	hash := maphash.Comparable(p.seed, *m) ^ maphash.Comparable(p.seed, inputs.Amount)
	for _, param := range inputs.Params {
		hash = 31*hash + maphash.Comparable(p.seed, param)
	}
	if known := p.byHash[hash]; known != nil && known.holds(*m, inputs) {
		known.use(e)
		return &known.material
	}
	it := p.byAddress[old]
	if it != nil && it.owner == e && !it.shared {
		p.forget(it)
	} else {
		it = p.take()
	}
	*it = entry{material: *m, inputs: inputs, hash: hash, owner: e}
	if m.Shader != nil {
		it.material.Inputs, p.shaders = &it.inputs, true
	}
	p.byHash[hash] = it
	return &it.material
}

func (it *entry) holds(m drawlist.Material, inputs drawlist.Inputs) bool {
	m.Inputs = it.material.Inputs
	return m == it.material && inputs.Amount == it.inputs.Amount && slices.Equal(inputs.Params, it.inputs.Params)
}

func (it *entry) use(e ecs.Entity) {
	if it.owner.IsZero() {
		it.owner = e
	}
	it.shared = it.shared || it.owner != e
}

func (p *Pool) forget(it *entry) {
	if p.byHash[it.hash] == it {
		delete(p.byHash, it.hash)
	}
}

func (p *Pool) take() (it *entry) {
	if last := len(p.free) - 1; last >= 0 {
		it, p.free = p.free[last], p.free[:last]
	} else {
		it = new(entry)
		p.byAddress[&it.material] = it
	}
	p.live = append(p.live, it)
	return it
}

// Unmark reports whether it is time to sweep, given the number of entities and the assets' generation. If so,
// Mark every entity's material, and then Sweep.
func (p *Pool) Unmark(entities int, assets uint64) bool {
	if assets == p.assets && len(p.live) <= 2*p.swept+8+entities/1024 {
		return false
	}
	p.assets = assets
	for _, it := range p.live {
		it.owner, it.shared = ecs.Entity{}, false
	}
	return true
}

// Mark says that an entity uses a material, which may be nil.
func (p *Pool) Mark(e ecs.Entity, m *drawlist.Material) {
	if it := p.byAddress[m]; it != nil {
		it.use(e)
	}
}

// Sweep keeps for later the addresses that no entity uses, and lets go of their textures.
func (p *Pool) Sweep() {
	p.live = slices.DeleteFunc(p.live, func(it *entry) bool {
		if !it.owner.IsZero() {
			return false
		}
		p.forget(it)
		*it, p.free = entry{}, append(p.free, it)
		return true
	})
	p.swept = len(p.live)
}

// SetTime sets every shader's TIME.
func (p *Pool) SetTime(seconds float32) {
	for i := 0; p.shaders && i < len(p.live); i++ {
		p.live[i].inputs.Time = seconds
	}
}
