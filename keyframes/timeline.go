// Package keyframes plays keys on any registered members: a door's position, a
// light's colour, a flag or a caption. A [Clip] holds tracks of keys for an object
// and for others at paths from it, and a [Timeline] plays one, in ticks.
package keyframes

import (
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/tween"
)

// Mode says what happens at the end of a clip.
type Mode uint8

// The modes.
const (
	Once     Mode = iota // hold the last values
	Loop                 // start again
	PingPong             // play backwards, then forwards again
)

// Names returns the names by which scripts know the modes.
func (Mode) Names() []string { return []string{"once", "loop", "pingPong"} }

// Timeline plays a clip of keys from the tick in which it is added. When one is
// added, a zero Speed becomes 1.
type Timeline struct {
	Source asset.ID        `doc:"The .keys.toml file with the clip." file:".keys.toml"`
	Clip   registry.Values `doc:"The clip as a value, in place of a file: its tracks, and perhaps events and a duration."`
	Time   float64         `doc:"Seconds from the start of the clip. Setting it passes over the events on the way." min:"0"`
	Speed  float32         `doc:"Seconds of the clip in a second of the game: 0 holds the values, and less plays backwards."`
	Mode   Mode            `doc:"Whether the clip holds its last values, starts again, or goes back and forth."`
	Paused bool            `doc:"Whether the time stands still."`
	// State is for the plugin alone.
	State state `carina:"-"`
}

// state is what a timeline must remember to go on alike after a restore.
type state struct {
	Hash      uint64       // of the clip that the rest is about
	Targets   []ecs.Entity // each track's, or zero if that is missing or local
	Shown     float64      // the time whose values were written, if Written
	Written   bool
	Moved     bool // the events at Shown have been dealt with
	Returning bool // it is on the way back of a ping-pong
	Finished  bool
}

// Clip is tracks of keys, and events, as a .keys.toml file has them.
type Clip struct {
	Tracks []Track
	Events []Event
	// Duration is in seconds. Zero means up to the last key or event.
	Duration float64
}

// Track gives one member its values over time.
type Track struct {
	// Path leads from the timeline's object to the member's. "" is that object itself.
	Path string
	// Member is a name such as "color", "position.y", "Light.intensity" or "params.glow".
	Member        string
	Interpolation Interpolation
	Keys          []Key // in the order of time
}

// Key is a member's value at a time.
type Key struct {
	Time  float64
	Value any
	// Ease paces the way from the key before to this one.
	Ease tween.Ease
	// In and Out are a cubic track's slopes before and after the key, in units a
	// second. Where they are nil, the curve is smooth and does not overshoot.
	In, Out []float64
}

// Event is a name that the timeline's signal "event" gives when it passes a time.
type Event struct {
	Time float64
	Name string
}

// Interpolation says how a track gets from key to key. What has no numbers, such
// as a boolean or text, always steps.
type Interpolation uint8

// The kinds of interpolation.
const (
	Linear Interpolation = iota
	Step
	Cubic
)

// Names returns the names by which files and scripts know the kinds.
func (Interpolation) Names() []string { return []string{"linear", "step", "cubic"} }

// FromFile returns a timeline that plays a .keys.toml file once.
func FromFile(source asset.ID) Timeline { return Timeline{Source: source, Speed: 1} }

// New returns a timeline that plays a clip once, or what is wrong with the clip.
// Give copies of it to any number of objects.
func New(c Clip) (Timeline, error) {
	var tracks, events []any
	for _, t := range c.Tracks {
		var keys []any
		for _, k := range t.Keys {
			key := map[string]any{"time": k.Time, "value": k.Value, "ease": k.Ease}
			if k.In != nil {
				key["in"] = k.In
			}
			if k.Out != nil {
				key["out"] = k.Out
			}
			keys = append(keys, key)
		}
		tracks = append(tracks, map[string]any{"path": t.Path, "member": t.Member, "interpolation": t.Interpolation, "keys": keys})
	}
	for _, e := range c.Events {
		events = append(events, e)
	}
	values, err := registry.NewValues(map[string]any{"tracks": tracks, "events": events, "duration": c.Duration})
	if err == nil {
		_, err = readClip(values.Map(), nil)
	}
	return Timeline{Clip: values, Speed: 1}, err
}
