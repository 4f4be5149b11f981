// Package rig holds skeletons and their clips in flat arrays, and poses them.
//
// A [Rig] never changes once it is built, so any number of entities and workers
// share one. A [Pose] is one worker's scratch space.
package rig

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/suggest"
)

// NoParent is the parent of a root joint.
const NoParent = -1

// Rig is a skeleton and the clips that move it. Every node of a model is a
// joint, whether or not a skin uses it. Joints come after their parents.
type Rig struct {
	Source  string      // the file, for messages
	Parents []int32     // by joint
	Rest    []geom.TRS  // by joint, in its parent's space
	Extents []Extent    // by joint: what it carries, in its own space
	Weights []float32   // the morph weights of all joints, at rest
	AtRest  geom.Sphere // holds the model at rest
	Names   Names
	Sway    []Sway // by morph weight, unless none moves a vertex
	Faces   []Face // the joints that have morph targets

	rest    *restPose
	adopted *adoptions
	grips   map[int]geom.Vec3
	clips   []*Clip
	byName  map[string]*Clip
}

// AddClip appends a clip made of the given tracks, whose slices it keeps. The
// joints must all be there by then.
func (r *Rig) AddClip(name string, tracks []Track) {
	c := r.newClip(name, tracks)
	c.Key = name
	if name == "" || r.byName[name] != nil {
		c.Key = "#" + strconv.Itoa(len(r.clips))
	}
	for r.byName[c.Key] != nil {
		c.Key += "#"
	}
	if r.byName == nil {
		r.byName = map[string]*Clip{}
	}
	r.clips, r.byName[c.Key] = append(r.clips, c), c
}

// Clips returns the clips in the order of the file.
func (r *Rig) Clips() []*Clip { return r.clips }

// Find returns the clip with the given Key, or an error that lists the keys.
func (r *Rig) Find(key string) (*Clip, error) {
	if c := r.byName[key]; c != nil {
		return c, nil
	}
	return nil, r.unknown(strconv.Quote(key), suggest.Hint(key, r.keys()), "")
}

// At returns clip number i, or an error that lists the clips.
func (r *Rig) At(i int) (*Clip, error) {
	if i < 0 || i >= len(r.clips) {
		return nil, r.unknown("number "+strconv.Itoa(i), "", ", numbered from 0")
	}
	return r.clips[i], nil
}

func (r *Rig) keys() []string {
	keys := make([]string, len(r.clips))
	for i, c := range r.clips {
		keys[i] = c.Key
	}
	return keys
}

func (r *Rig) unknown(clip, hint, note string) error {
	if len(r.clips) == 0 {
		return fmt.Errorf("%s has no clips", r.Source)
	}
	return fmt.Errorf(`%s has no clip %s%s`, r.Source, clip, suggest.Then(hint, `its clips are "`+strings.Join(r.keys(), `", "`)+`"`+note))
}
