package rig

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/internal/simd"
	"github.com/carina-engine/carina/internal/suggest"
)

// Mask says how much of a layer each joint of one rig takes. It never changes.
type Mask struct {
	shares []simd.Shares
}

// Branch gives a weight to a joint and to all beneath it, as far as another Branch.
type Branch struct {
	Joint  string // as for [Rig.Joint]
	Weight float32
}

// Mask returns the mask of some branches, in any order. Other joints take nothing.
func (r *Rig) Mask(branches ...Branch) (*Mask, error) {
	weights, given := make([]float32, len(r.Rest)), make([]bool, len(r.Rest))
	for _, b := range branches {
		joint, err := r.Joint(b.Joint)
		if err != nil {
			return nil, err
		}
		weights[joint], given[joint] = unit(b.Weight), true
	}
	for joint, parent := range r.Parents {
		if !given[joint] && parent != NoParent {
			weights[joint] = weights[parent]
		}
	}
	shares := make([]simd.Shares, blocksOf(len(weights)))
	for joint, weight := range weights {
		for property := range shares[0] {
			shares[joint/simd.BlockJoints][property][joint%simd.BlockJoints] = weight
		}
	}
	return &Mask{shares}, nil
}

func (m *Mask) at(joint int) float32 {
	if m == nil {
		return 1
	}
	return m.shares[joint/simd.BlockJoints][0][joint%simd.BlockJoints]
}

func (m *Mask) all() []simd.Shares {
	if m == nil {
		return nil
	}
	return m.shares
}

// Face is the morph targets of one joint's mesh.
type Face struct {
	Joint        int
	First, Count int      // in Rig.Weights
	Names        []string // which may be fewer, or empty
}

// name calls a target that has no name by its number, such as "#0".
func (f *Face) name(target int) string {
	if target < len(f.Names) && f.Names[target] != "" {
		return f.Names[target]
	}
	return "#" + strconv.Itoa(target)
}

// Morph is the places in Rig.Weights of the morph targets that have one name.
type Morph []int

// Morph finds the targets with a name, in every mesh. The error lists the names.
func (r *Rig) Morph(name string) (found Morph, err error) {
	for _, f := range r.Faces {
		for t := range f.Count {
			if f.name(t) == name {
				found = append(found, f.First+t)
			}
		}
	}
	if found != nil {
		return found, nil
	}
	names := r.MorphNames()
	if len(names) == 0 {
		return nil, fmt.Errorf("%s has no morph targets", r.Source)
	}
	return nil, fmt.Errorf(`%s has no morph target %q%s`, r.Source, name, suggest.Then(suggest.Hint(name, names), `its targets are "`+strings.Join(names, `", "`)+`"`))
}

// MorphNames lists the names of the morph targets, each once.
func (r *Rig) MorphNames() (names []string) {
	seen := map[string]bool{}
	for _, f := range r.Faces {
		for t := range f.Count {
			if name := f.name(t); !seen[name] {
				seen[name], names = true, append(names, name)
			}
		}
	}
	return slices.Clip(names)
}
