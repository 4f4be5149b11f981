package network

import (
	"cmp"
	"fmt"

	"github.com/carina-engine/carina/ecs"
)

// Budgets in bytes a second.
const (
	leastBudget   = 500
	defaultBudget = 64_000
	mostBudget    = 1 << 26
)

// Interest says which [Replicated] entities a player is sent. Its zero value, which
// a new player has, is all of zone 0.
type Interest struct {
	Around ecs.Entity `doc:"The object at the centre. Once it is gone, the centre stays where it was."`
	Radius float32    `doc:"How near, in metres, an object must come; it is dropped a tenth further out. 0 is any distance." min:"0"`
	Zone   uint32     `doc:"Only objects of this zone are sent."`
	Budget int        `doc:"The most bytes a second, before what QUIC adds; 0 stands for 64,000. Past it, far objects are sent less often." min:"0"`
}

// SetInterest says, on a server, which entities one of its players is sent. It lasts
// until that player leaves. On a client it is a mistake, which goes to [app.App.Fail].
func (p *Plugin) SetInterest(id PlayerID, interest Interest) {
	p.mustBeOpen()
	p.app.Fail(p.setInterest(id, interest))
}

func (p *Plugin) setInterest(id PlayerID, interest Interest) error {
	if p.isClient() {
		return fmt.Errorf("cannot set the interest of player %d: only a server can, and this is a client", id)
	} else if p.peerOf(id) != nil {
		p.replication.interests[id] = interest
	}
	return nil
}

// Sees reports whether a server's last send had e in a player's interest. A host
// sees every Replicated entity.
func (p *Plugin) Sees(id PlayerID, e ecs.Entity) bool {
	s := p.sending()
	if s != nil && p.host != nil && p.host.id == id {
		return p.replication.marks.Has(e)
	}
	source := s.find(e)
	return source != nil && s.viewOf[id] != nil && s.viewOf[id].Sees(source.Entity)
}

// aim brings a viewer's interest up to date.
func (s *sender) aim(v *viewer, seconds float64) {
	in := s.p.replication.interests[v.peer.id]
	if place := s.worlds.Read(in.Around); place != nil {
		at := place.Translation()
		v.Position = [3]float32{at.X, at.Y, at.Z}
	}
	if v.Radius, v.Zone = 0, in.Zone; in.Radius > 0 {
		v.Radius = in.Radius
	}
	// While datagrams queue, the budget falls below what was last sent, and then creeps back.
	const backOff, recovery = 0.7, 8000 // bytes a second, each second
	if v.rate += recovery * seconds; v.peer.congested() && !v.peer.away {
		v.rate = backOff * min(v.rate, float64(v.sent)/seconds)
	}
	most := float64(min(cmp.Or(in.Budget, defaultBudget), mostBudget))
	if v.rate = max(v.rate, leastBudget); v.rate >= most {
		v.rate = mostBudget
	}
	v.Budget = int(max(min(v.rate, most), leastBudget) * seconds)
}
