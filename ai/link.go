package ai

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/carina-engine/carina/ai/internal/mesh"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/physics"
)

// NavLink is a way between two points that cannot be walked, such as a jump, a
// drop or a ladder. It serves each [NavMesh] that comes near both its ends:
// within a metre and twice the mesh's radius.
type NavLink struct {
	From   geom.Vec3 `doc:"Where it starts, in the object's own space."`
	To     geom.Vec3 `doc:"Where it ends, in the object's own space."`
	OneWay bool      `doc:"It does not also lead back."`
	Closed bool      `doc:"No path takes it for now."`
	Cost   float32   `doc:"The metres that it counts for beyond its length, so that paths prefer to walk." min:"0"`

	Straight bool    `doc:"Agents cross it in a line, as on a ladder, and not in the arc of a jump."`
	Seconds  float32 `doc:"The time that an agent takes to cross it. At 0 that follows from the agent's speed." min:"0"`
}

func (l *NavLink) check() error {
	if !(l.Cost >= 0 && l.Cost <= physics.MaxSize) {
		return fmt.Errorf("cost is %v, but must be from 0 to %v", l.Cost, physics.MaxSize)
	}
	if !(l.Seconds >= 0 && l.Seconds <= physics.MaxSize) {
		return fmt.Errorf("seconds is %v, but must be from 0 to %v", l.Seconds, physics.MaxSize)
	}
	return cmp.Or(checkNavPoint("from", l.From), checkNavPoint("to", l.To))
}

// NavDoor blocks every [NavMesh] while it is closed, with the colliders on and
// under its object, even those of a body. While it is open they count for
// nothing. It changes only the paths: moving the door is left to the game.
type NavDoor struct {
	Open bool      `doc:"Paths lead through it."`
	Size geom.Vec3 `doc:"Block with a box of this size about the object, in place of the colliders." carina:",uniform" min:"0"`
}

func (d *NavDoor) check() error {
	if least, most := min(d.Size.X, d.Size.Y, d.Size.Z), max(d.Size.X, d.Size.Y, d.Size.Z); most != 0 && least == 0 || most > physics.MaxSize {
		return fmt.Errorf("size is %v, but must be all 0, or have each side above 0 and at most %v", d.Size, physics.MaxSize)
	}
	return checkNavSize(d.Size)
}

// gatherLinks lists the open links, in an order that a load keeps.
func (p *Plugin) gatherLinks() []mesh.Link {
	links := p.meshes.links[:0]
	for e, l := range p.meshes.allLinks.Each() {
		if !l.Closed && l.check() == nil {
			world := p.scene.WorldOf(e)
			links = append(links, mesh.Link{ID: e.Bits(), From: world.Point(l.From), To: world.Point(l.To), OneWay: l.OneWay, Cost: l.Cost})
		}
	}
	slices.SortFunc(links, func(a, b mesh.Link) int { return cmp.Compare(a.ID, b.ID) })
	p.meshes.links = links
	return links
}

// appendDoor appends the barriers of a closed door, for a mesh with a mask.
func (p *Plugin) appendDoor(dst []mesh.Solid, e ecs.Entity, d *NavDoor, mask uint32) []mesh.Solid {
	k := &p.meshes
	if d.Open || d.check() != nil {
		return dst
	}
	if d.Size == (geom.Vec3{}) {
		k.found = k.source.Under(k.found[:0], e)
		for _, s := range k.found {
			if s.Layers&mask != 0 {
				dst = append(dst, mesh.Solid{Shape: s.Shape, Pose: s.Pose, Barrier: true})
			}
		}
		return dst
	}
	world := p.scene.WorldOf(e).TRS()
	if box := k.box(d.Size.Scale(world.Scale).Abs()); box != nil && world.IsFinite() && checkNavPoint("", world.Position) == nil {
		dst = append(dst, mesh.Solid{Shape: box, Pose: collide.Pose{Position: world.Position, Rotation: world.Rotation}, Barrier: true})
	}
	return dst
}

// box returns the one shape of a size, so that a door compares equal to what it
// was; or nil if no box has that size.
func (k *meshes) box(size geom.Vec3) *collide.Shape {
	box, known := k.boxes[size]
	if !known {
		if len(k.boxes) > 2*k.allDoors.Count()+16 {
			clear(k.boxes)
		}
		box, _ = collide.NewBox(size) // a door that is scaled to nothing blocks nothing
		k.boxes[size] = box
	}
	return box
}
