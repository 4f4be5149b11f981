package sim

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
)

// The saved contacts are nothing at all, or a version byte and then records in
// the order of their keys. Numbers are little-endian.
//
//	record: key, key, flags u8, [owners 2×u64], [owed 2×f32], [stamp u64],
//	        [shapes u64, pose 7×f32], cache u32, patches u32, patch...
//	key:    entity u64, part u32
//	patch:  normal 3×f32, part u32, grip 6×f32, points u8, point...
//	point:  anchors 6×f32, separation f32, id u32, force f32
const contactsVersion = 1

const (
	flagTouching = 1 << iota // owners follow
	flagTrigger
	flagStamp
	flagShapes
	flagBase
	flagOwed
	flagEnd
)

var le = binary.LittleEndian

// AppendContacts appends what the last step left that no body's State holds.
// Equal worlds give equal bytes. It may not run beside other methods.
func (w *World) AppendContacts(dst []byte) []byte {
	w.saved = w.saved[:0]
	for p := range w.allPairs {
		if !p.empty() {
			w.saved = append(w.saved, p)
		}
	}
	if len(w.saved) == 0 {
		return dst
	}
	slices.SortFunc(w.saved, comparePairs)
	dst = append(dst, contactsVersion)
	for _, p := range w.saved {
		for _, key := range p.keys {
			dst = le.AppendUint32(le.AppendUint64(dst, key.Entity), key.Part)
		}
		dst = p.append(dst)
	}
	return dst
}

func appendFloats(dst []byte, values ...float32) []byte {
	for _, x := range values {
		dst = le.AppendUint32(dst, math.Float32bits(x))
	}
	return dst
}

func appendVec(dst []byte, v geom.Vec3) []byte { return appendFloats(dst, v.X, v.Y, v.Z) }

func (c *contact) append(dst []byte) []byte {
	at := len(dst)
	dst = append(dst, c.base*flagBase)
	if c.trigger {
		dst[at] |= flagTrigger
	}
	if c.touching {
		dst[at] |= flagTouching
		dst = le.AppendUint64(le.AppendUint64(dst, c.owners[0]), c.owners[1])
	}
	if c.owed.speed > 0 {
		dst[at] |= flagOwed
		dst = appendFloats(dst, c.owed.impulse, c.owed.speed)
	}
	if c.stamp != 0 {
		dst[at] |= flagStamp
		dst = le.AppendUint64(dst, c.stamp)
	}
	if q := c.relative.Rotation; c.shapes != 0 {
		dst[at] |= flagShapes
		dst = appendFloats(appendVec(le.AppendUint64(dst, c.shapes), c.relative.Position), q.X, q.Y, q.Z, q.W)
	}
	dst = le.AppendUint32(le.AppendUint32(dst, uint32(c.cache)), uint32(len(c.patches)))
	for i := range c.patches {
		m := &c.patches[i]
		dst = le.AppendUint32(appendVec(dst, m.normal), m.part)
		dst = append(appendVec(appendVec(dst, m.grip.Force), m.grip.Torque), byte(m.count))
		for _, pt := range m.points[:m.count] {
			dst = appendFloats(appendVec(appendVec(dst, pt.anchors[0]), pt.anchors[1]), pt.separation)
			dst = appendFloats(le.AppendUint32(dst, pt.id), pt.force)
		}
	}
	return dst
}

// CheckContacts returns the error that [World.SetContacts] would.
func CheckContacts(data []byte) error {
	return readContacts(data, func([2]Key, *contact) {})
}

// SetContacts replaces the world's contacts with those of [World.AppendContacts].
// Their colliders may be added before or after; the next step ends the contacts
// of any that are missing. An error changes nothing.
func (w *World) SetContacts(data []byte) error {
	if err := CheckContacts(data); err != nil {
		return err
	}
	for i := range w.colliders {
		for c := &w.colliders[i]; c.pairs != nil; {
			w.removePair(c.pairs)
		}
	}
	w.active, w.fresh = w.active[:0], w.fresh[:0]
	w.moved, w.lost, w.events = w.moved[:0], w.lost[:0], w.events[:0]
	w.touchAll()
	return readContacts(data, func(keys [2]Key, c *contact) {
		a, b := w.slot(keys[0]), w.slot(keys[1])
		w.touchCollider(a)
		w.touchCollider(b)
		p := w.addPair(a, b)
		own := p.patches
		p.contact = *c
		p.patches = own
		p.patches = append(p.patches, c.patches...)
	})
}

// readContacts calls found with each record, whose memory it then reuses.
func readContacts(data []byte, found func([2]Key, *contact)) error {
	if len(data) == 0 {
		return nil
	}
	if data[0] != contactsVersion {
		return fmt.Errorf("the saved contacts are of version %d, and this release reads version %d", data[0], contactsVersion)
	}
	r := reader{data: data[1:]}
	var c contact
	var last [2]Key
	for n := 1; n == 1 || len(r.data) > 0; n++ {
		keys := [2]Key{{r.u64(), r.u32()}, {r.u64(), r.u32()}}
		r.need(keys[0].Compare(keys[1]) < 0 && slices.CompareFunc(last[:], keys[:], Key.Compare) < 0, "it is out of order")
		if r.contact(&c); r.err != nil {
			return fmt.Errorf("saved contact %d is damaged: %w", n, r.err)
		}
		found(keys, &c)
		last = keys
	}
	return nil
}

// reader keeps its first error, and reads zeros after the end.
type reader struct {
	data  []byte
	err   error
	zeros [8]byte
}

func (r *reader) need(ok bool, otherwise string) {
	if !ok && r.err == nil {
		r.err = errors.New(otherwise)
	}
}

func (r *reader) take(n int) []byte {
	if r.need(len(r.data) >= n, "it is cut short"); r.err != nil {
		return r.zeros[:n]
	}
	b := r.data[:n]
	r.data = r.data[n:]
	return b
}

func (r *reader) u32() uint32 { return le.Uint32(r.take(4)) }
func (r *reader) u64() uint64 { return le.Uint64(r.take(8)) }

func (r *reader) float() float32 {
	x := math.Float32frombits(r.u32())
	r.need(finite(x), "a number is not finite")
	return x
}

func (r *reader) vec() geom.Vec3 { return geom.V3(r.float(), r.float(), r.float()) }

func (r *reader) contact(c *contact) {
	flags := r.take(1)[0]
	*c = contact{touching: flags&flagTouching != 0, trigger: flags&flagTrigger != 0, base: flags / flagBase & 1, patches: c.patches[:0]}
	r.need(flags < flagEnd && (c.touching || !c.trigger), "its flags are unknown")
	if c.touching {
		c.owners = [2]uint64{r.u64(), r.u64()}
	}
	if flags&flagOwed != 0 {
		c.owed = blow{r.float(), r.float()}
		r.need(c.touching && c.owed.impulse > 0 && c.owed.speed > 0, "its blow is impossible")
	}
	if flags&flagStamp != 0 {
		c.stamp = r.u64()
		r.need(c.stamp != 0, "its stamp is zero")
	}
	if flags&flagShapes != 0 {
		c.shapes = r.u64()
		c.relative = collide.Pose{Position: r.vec(), Rotation: geom.Quat{X: r.float(), Y: r.float(), Z: r.float(), W: r.float()}}
		r.need(c.shapes != 0, "its digest is zero")
	}
	c.cache = collide.Cache(r.u32())
	n := r.u32()
	r.need(n > 0 || c.touching, "it is empty")
	r.need(n == 1 || c.shapes == 0, "convex shapes must have one manifold")
	for ; n > 0 && r.err == nil; n-- {
		c.patches = append(c.patches, r.patch())
	}
}

func (r *reader) patch() patch {
	m := patch{normal: r.vec(), part: r.u32(), made: math.MaxFloat32}
	m.grip.Force, m.grip.Torque = r.vec(), r.vec()
	m.count = int32(r.take(1)[0])
	r.need(abs(m.normal.LenSq()-1) < 0.01, "a normal is not of length 1")
	r.need(m.count >= 1 && m.count <= 4, "a manifold must have 1 to 4 points")
	for k := 0; k < int(m.count) && r.err == nil; k++ {
		pt := point{anchors: [2]geom.Vec3{r.vec(), r.vec()}, separation: r.float(), id: r.u32(), force: r.float()}
		r.need(pt.force >= 0, "a force is negative")
		m.points[k], m.made = pt, min(m.made, pt.separation)
	}
	m.least = m.made
	return m
}
