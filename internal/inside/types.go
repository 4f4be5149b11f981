package inside

// These types are in the signatures of lent functions. Type parameters stand for
// the lender's own types, which this package cannot import.

// Layout is the structure of an ecs.World, taken apart, so that it can be
// stored in a lasting format and checked on its way back.
type Layout[ID, Entity any] struct {
	// Vacant lists every slot without an entity. The last is the next to be used.
	Vacant []VacantSlot
	Tables []LayoutTable[ID, Entity]
	Links  []LayoutLinks[ID]
}

// VacantSlot is an unused entity index. Its generation is even.
type VacantSlot struct{ Index, Generation uint32 }

// LayoutTable lists, in row order, the entities that have the same components.
type LayoutTable[ID, Entity any] struct {
	Components []ID // as ecsx.Complete returns them
	Entities   []Entity
}

// LayoutLinks lists a relation's links. Those to one target are in order.
type LayoutLinks[ID any] struct {
	Relation ID
	Links    []LayoutLink
}

// LayoutLink holds the entity indices of a link's two ends.
type LayoutLink struct{ Source, Target uint32 }

// Digest is the hash of one part of a snapshot.
type Digest struct {
	Name string
	Hash uint64
}

// Author is one run of a script's top-level code.
type Author interface {
	// Withdrawn reports that a reload has replaced or rejected it, for good.
	Withdrawn() bool
}

// A Host is the window system, as far as input needs more of it than events.
type Host[Key, PointerMode, PointerShape any] interface {
	// KeyLabel returns the character that a key types on the user's layout, or "".
	KeyLabel(Key) string
	Clipboard() string
	SetClipboard(text string)
	SetPointerMode(PointerMode)
	SetPointerShape(PointerShape)
	// AddGamepads takes lines of mappings in SDL's format, which are well formed.
	AddGamepads(mappings string)
}
