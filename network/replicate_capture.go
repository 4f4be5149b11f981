package network

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/network/internal/replica"
	"github.com/carina-engine/carina/network/internal/replica/fields"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// The words that follow a Transform's in the pose part. With them a client can tell
// an entity at rest from one whose packets were lost.
const (
	sinceWord  = iota // twice the frame in which it last started or stopped, plus 1 if it is moving
	jumpedWord        // the frame of its last teleport
	motionWords
)

// The words of the identity part.
const (
	ownerWord = iota
	alwaysWord
	zoneWord
	anchorWord // the nearest replicated ancestor
	identityWords
)

// The blobs of the identity part.
const (
	folderBlob = iota // its parent's path from the anchor, or else from the root; "/" is the root
	nameBlob
	identityBlobs
)

// maxPath is the most bytes in a folder and a name together.
const maxPath = 1024

const captureGrain = 256

// stateReader is one worker's room for building states.
type stateReader struct {
	fields.Reader
	s      *sender
	folder []byte
	pose   scene.Transform
	faults []sourceFault
}

type sourceFault struct {
	source *source
	err    error
}

func (r *stateReader) IDOf(e ecs.Entity) uint64 {
	if x := r.s.find(e); x != nil {
		return x.ID()
	}
	return 0
}

func (r *stateReader) EntityOf(id uint64) ecs.Entity { return r.s.entityOf(NetID(id)) }

// captureAll gives the protocol each source's state and spot.
func (s *sender) captureAll(t systems.Tick) {
	for len(s.readers)*captureGrain < len(s.sources) {
		r := &stateReader{s: s}
		r.Entities, s.readers = r, append(s.readers, r)
	}
	for i, m := range s.p.replication.marked {
		part := &s.partOf[m.registered.ID]
		if fits := m.fits(s.p.app.World); fits != (*part != 0) {
			if *part = 0; fits {
				*part = uint16(firstMarked + i)
			}
			for _, x := range s.sources {
				x.table = nil
			}
		}
	}
	t.For(len(s.sources), captureGrain, s.capture)
	for _, r := range s.readers {
		for _, f := range r.faults {
			s.p.app.Fail(fmt.Errorf("cannot replicate %s: %w", s.p.app.Registry.Describe(f.source.entity), f.err))
		}
		r.faults = nil
	}
}

func (s *sender) captureRange(lo, hi int) {
	r := s.readers[lo/captureGrain]
	for _, x := range s.sources[lo:hi] {
		err := r.read(x)
		if err == nil {
			err = x.Set(&r.State)
		}
		if err != nil && !x.failed {
			r.faults = append(r.faults, sourceFault{x, err})
		}
		x.failed = err != nil
	}
}

func (r *stateReader) read(x *source) error {
	s, w, all := r.s, r.s.p.app.World, &r.s.p.replication
	r.Reset()
	r.folder = r.folder[:0]
	anchor, placed := r.trace(w.Parent(x.entity))
	mark, name := all.marks.Read(x.entity), ""
	if placed {
		name = s.p.app.Registry.Name(x.entity)
	} else {
		r.folder = r.folder[:0]
	}
	r.spot(x, mark, anchor)
	if len(r.folder)+len(name) > maxPath {
		return fmt.Errorf("its path passes the limit of %d bytes", maxPath)
	}
	old := s.schema.In(x.State())
	if all.scene != nil {
		if pose := all.scene.Transforms.Read(x.entity); pose != nil {
			if !placed && !w.Parent(x.entity).IsZero() {
				r.pose, pose = scene.Transform(s.worlds.Read(x.entity).TRS()), &r.pose
			}
			r.readPose(x, pose, &old)
		}
	}
	_, blobs, _ := old.Find(identityPart)
	folder := blobs[folderBlob]
	if string(r.folder) != folder {
		folder = string(r.folder)
	}
	words := [identityWords]int64{ownerWord: int64(mark.Owner), zoneWord: int64(mark.Zone)}
	if mark.Always {
		words[alwaysWord] = 1
	}
	if anchor != nil {
		words[anchorWord] = int64(anchor.ID())
	}
	r.Parts, r.Words, r.Blobs = append(r.Parts, identityPart), append(r.Words, words[:]...), append(r.Blobs, folder, name)

	for _, part := range s.partsOf(x) {
		m := all.marked[part-firstMarked]
		_, blobs, _ = old.Find(part)
		r.Parts = append(r.Parts, part)
		r.Read(&m.Layout, w.ReadPointer(x.entity, m.registered.ID), blobs)
	}
	return nil
}

// trace appends the way to an entity's parent, from the nearest replicated ancestor
// or else the root. It reports false if there is no such way by names.
func (r *stateReader) trace(parent ecs.Entity) (anchor *source, ok bool) {
	a := r.s.p.app
	if parent.IsZero() {
		return nil, false
	} else if anchor = r.s.find(parent); anchor != nil {
		return anchor, true
	}
	name, above := a.Registry.Name(parent), a.World.Parent(parent)
	if name == "" {
		root, _ := a.Registry.Lookup("/")
		r.folder = append(r.folder, '/')
		return nil, parent == root
	}
	if anchor, ok = r.trace(above); len(r.folder) > 0 && r.folder[len(r.folder)-1] != '/' {
		r.folder = append(r.folder, '/')
	}
	r.folder = append(r.folder, name...)
	return anchor, ok
}

// spot says who sees x. One without a place has that of its nearest ancestor with
// one, or else is everywhere in its zone.
func (r *stateReader) spot(x *source, mark *Replicated, anchor *source) {
	s, w := r.s, r.s.p.app.World
	spot := replica.Spot{Zone: mark.Zone, Owner: uint64(mark.Owner), Always: mark.Always}
	if anchor != nil {
		spot.Parent = anchor.Entity
		for e := anchor.entity; spot.Zone == 0 && !e.IsZero(); e = w.Parent(e) {
			if above := s.p.replication.marks.Read(e); above != nil {
				spot.Zone = above.Zone
			}
		}
	}
	place := s.worlds.Read(x.entity)
	for e := x.entity; place == nil && anchor != nil && !e.IsZero(); e = w.Parent(e) {
		place = s.worlds.Read(e)
	}
	if place != nil {
		at := place.Translation()
		spot.Position = [3]float32{at.X, at.Y, at.Z}
	} else {
		spot.Anywhere = true
	}
	x.Spot = spot
}

func (r *stateReader) readPose(x *source, pose *scene.Transform, old *replica.Finder) {
	r.Parts = append(r.Parts, posePart)
	r.Read(&r.s.p.replication.pose, unsafe.Pointer(pose), nil)
	before, _, had := old.Find(posePart)
	frame, n := int64(r.s.protocol.Frame()), len(r.Words)
	motion := [motionWords]int64(before[n:])
	switch moving := had && !slices.Equal(r.Words, before[:n]); {
	case !had:
		motion = [motionWords]int64{sinceWord: 2 * frame, jumpedWord: frame}
	case moving && x.jumped:
		motion = [motionWords]int64{sinceWord: 2*frame + 1, jumpedWord: frame}
	case moving && motion[sinceWord]&1 == 0:
		motion[sinceWord] = 2*(frame-1) + 1
	case !moving && motion[sinceWord]&1 == 1:
		motion[sinceWord] = 2 * (frame - 1)
	}
	r.Words, x.jumped = append(r.Words, motion[:]...), false
}

// partsOf returns the parts of the marked components that x has.
func (s *sender) partsOf(x *source) []uint16 {
	if ids := s.p.app.World.ComponentsOf(x.entity); &ids[0] != x.table {
		x.table, x.parts = &ids[0], x.parts[:0]
		for _, id := range ids {
			if s.partOf[id] != 0 {
				x.parts = append(x.parts, s.partOf[id])
			}
		}
		slices.Sort(x.parts)
	}
	return x.parts
}
