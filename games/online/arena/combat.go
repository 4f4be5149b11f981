package arena

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
)

const (
	swordArc    = 1.15 // radians to each side
	beamRadius  = 0.6
	heightReach = 1.6 // how far above or below a blow still lands
)

// Reaches reports whether a blow from one place would land on a hero at another.
// Of several in a wand's beam, only the nearest is hurt.
func (ar *Arena) Reaches(tool Tool, from, facing, target geom.Vec3) bool {
	way := target.Sub(from)
	level := geom.V3(way.X, 0, way.Z)
	distance := level.Len()
	switch {
	case distance > tool.Attack().Reach || max(way.Y, -way.Y) > heightReach:
		return false
	case distance < beamRadius: // they stand in one another
		return true
	case tool == Sword && facing.Angle(level) > swordArc:
		return false
	case tool == Wand && (facing.Dot(level) < 0 || facing.Cross(level).Len() > beamRadius):
		return false
	}
	return ar.Clearance(from, way.Normalize(), way.Len()) >= way.Len()
}

// judge lands a blow. An attacker is ahead of the server, and sees the others as
// they were some ticks ago, so they are taken back to where they were seen. The
// client's word for that tick counts for at most half a second.
func (s *Server) judge(e ecs.Entity, seen uint32) {
	attacker, now := s.fighters[s.owners.Read(e).Owner], s.now()
	age := uint64(1) // the trails end with the last tick
	if back := int32(uint32(now) - seen); seen != 0 && back > 1 {
		age = min(uint64(back), longestSeen, now)
	}
	attacker.shieldUntil = 0

	tool, from, facing := s.Stances.Read(e).Tool, s.Place(e), s.Facing(e)
	var first *fighter
	var nearest float32
	for _, f := range attacker.room.fighters {
		at := f.trail[(now-age)%uint64(len(f.trail))]
		switch {
		case f == attacker || f.stats.CurLife == 0 || now < f.shieldUntil || !s.Reaches(tool, from, facing, at):
		case tool != Wand:
			s.hurt(f, attacker, tool.Attack(), at.Sub(from))
		case first == nil || from.Distance(at) < nearest:
			first, nearest = f, from.Distance(at)
		}
	}
	if first != nil {
		s.hurt(first, attacker, tool.Attack(), facing)
	}
}

func (s *Server) hurt(f, attacker *fighter, attack Attack, way geom.Vec3) {
	f.blamed, f.blameUntil = attacker.player, s.now()+blameTime
	s.show(f, Hurt, attack.Damage)
	s.count(attacker, Hits)
	if attack.throw > 0 {
		away := geom.V3(way.X, 0, way.Z).Normalize()
		s.physics.Characters.Get(f.entity).Launch(away.Add(geom.V3(0, 0.9, 0)).Mul(attack.throw))
	}
	if f.stats.CurLife -= attack.Damage; f.stats.CurLife <= 0 {
		s.defeat(f)
	}
}

// defeat lays a hero low, and pays whoever has just hurt it.
func (s *Server) defeat(f *fighter) {
	f.stats.CurLife, f.upAt = 0, s.now()+downTime
	news := Defeat{Loser: f.nickname}
	if winner := s.fighters[f.blamed]; winner != nil && winner.room == f.room && s.now() < f.blameUntil {
		news.Winner = winner.nickname
		s.reward(winner, defeatCash)
		s.count(winner, Defeats)
	}
	s.Defeats.Multicast(f.room.players, news)
}
