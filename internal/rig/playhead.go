package rig

// Playhead is the derived component through which a model and its animator
// meet. The model sets Rig, and the animator everything else.
type Playhead struct {
	Rig *Rig
	// Frame is what this frame shows, between the last two ticks. It is of Rig
	// once the animator's frame system has run.
	Frame Mix
}

// Finder is the resource through which models and animators call each other,
// from systems that run alone. E is ecs.Entity.
type Finder[E any] struct {
	// Find gives an entity's rig before any system has seen the entity, or nil
	// if it has no model. The models set it.
	Find func(E) (*Rig, error)
	// Load gives the rig of a model's file, for its clips. The models set it.
	Load func(source string) (*Rig, error)
	// Now gives an entity's pose from its saved state as that is at this moment,
	// also just after a restore, for the rig that Find gives. The result may be
	// nil at rest, and lasts until the next call. The animators set it.
	Now func(E, *Rig) *Mix
}
