package model

import (
	"fmt"
	"math"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/internal/simd"
)

// Info describes the default scene of a model file, in one pose.
type Info struct {
	Triangles  int         `json:"triangles"` // of every instance of every mesh
	Animations []Animation `json:"animations"`
	// Min and Max are the corners of the box around the morphed and skinned
	// vertices. They are zero if there are none.
	Min [3]float32 `json:"min"`
	Max [3]float32 `json:"max"`
	// Warnings lists the faults that the model can be shown with, such as a
	// missing texture.
	Warnings []string `json:"warnings,omitempty"`
}

// Animation describes a clip as its file has it.
type Animation struct {
	Name     string  `json:"name"`     // empty if the file gives none
	Duration float32 `json:"duration"` // the time of its last key, in seconds
}

// Inspect loads and poses a model as a game would, and measures it. The pose is
// that of clip number clip after so many seconds, without looping, or the rest
// pose if clip is -1. Inspect needs neither an App nor a device.
func Inspect(assets *asset.Server, id asset.ID, clip int, seconds float64) (Info, error) {
	f, err := load(assets, id)
	if err != nil {
		return Info{}, err
	}
	if math.IsNaN(seconds) {
		return Info{}, fmt.Errorf("%s: the time to pose it at is not a number", f.Rig.Source)
	}
	var playing *rig.Clip
	if clip != -1 {
		if playing, err = f.Rig.At(clip); err != nil {
			return Info{}, err
		}
	}
	var pose rig.Pose
	pose.Set(simd.Kernels{}, &f.Rig, playing, float32(seconds))
	posture, box := f.NewPosture(), geom.EmptyBox()
	f.Place(&pose, posture)
	f.Vertices(posture, pose.Weights, func(v geom.Vec3) { box = box.Extend(v) })
	if box == geom.EmptyBox() {
		box = geom.Box{}
	}
	if !box.Min.IsFinite() || !box.Max.IsFinite() {
		return Info{}, fmt.Errorf("%s: this pose puts vertices too far away for a number to hold", f.Rig.Source)
	}
	facts := Info{
		Triangles: f.Triangles, Animations: []Animation{},
		Min: [3]float32{box.Min.X, box.Min.Y, box.Min.Z}, Max: [3]float32{box.Max.X, box.Max.Y, box.Max.Z},
	}
	for _, c := range f.Rig.Clips() {
		facts.Animations = append(facts.Animations, Animation{c.Name, c.Duration})
	}
	for _, warning := range append(f.Warnings(), f.Notes...) {
		facts.Warnings = append(facts.Warnings, warning.Error())
	}
	return facts, nil
}
