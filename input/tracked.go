package input

import "slices"

// tracked is one action of one player.
type tracked struct {
	wiring
	shown   bool    // whether the last sample had it held
	edges   int     // presses and releases since then
	travel  float32 // since then
	nudged  bool    // the button form of a mouse axis has moved since then
	notches float32 // the wheel's way towards its next whole notch
}

// wiring is what works an action now.
type wiring struct {
	name     string
	player   uint8
	bindings []binding
	devices  deviceSet
	gamepads deviceSet
	gained   [deviceCount]uint64 // as binding.since, for each device
	deadZone float32
	analog   bool // a stick or trigger is among the bindings
	radial   bool // the dead zone is for the whole stick
}

// uses reports whether a control can have a part in the action.
func (w *wiring) uses(c Control) bool {
	if !w.devices.has(c.device) {
		return false
	}
	for i := range w.bindings {
		if b := &w.bindings[i]; b.has(c.device, c.control) || b.qualifiers != nil {
			return true
		}
	}
	return false
}

type deviceSet uint32

const allDevices deviceSet = 1<<deviceCount - 1

func (s deviceSet) has(d device) bool { return s>>d&1 != 0 }

// held tells the action's state once all waiting edges have been shown.
func (t *tracked) held() bool { return t.shown != (t.edges%2 == 1) }

func (t *tracked) addEdges(n int) {
	if t.edges += n; t.edges > maxEdges {
		t.edges -= 2
	}
}

// tap presses and releases the action, unless something holds it anyway.
func (t *tracked) tap() {
	if !t.held() {
		t.addEdges(2)
	}
}

// rewire replaces all the wiring. What is down at that moment, which is after the
// event with a serial, goes on holding only what it held before.
func (r *reader) rewire(all []wiring, serial uint64) {
	type key struct {
		name   string
		player uint8
	}
	old := make(map[key]tracked, len(r.actions))
	for _, t := range r.actions {
		old[key{t.name, t.player}] = t
	}
	r.actions = r.actions[:0]
	for _, w := range all {
		t := old[key{w.name, w.player}]
		w.bindings, w.gained = slices.Clone(w.bindings), t.gained
		for i := range w.bindings {
			b := &w.bindings[i]
			w.analog = w.analog || b.either[0].isAnalog()
			if b.since = serial; slices.ContainsFunc(t.bindings, b.same) {
				b.since = t.bindings[slices.IndexFunc(t.bindings, b.same)].since
			}
		}
		for d := range device(deviceCount) {
			if !t.devices.has(d) {
				w.gained[d] = serial
			}
		}
		// A consumer that has yet to see the press that blocked an action still gets it.
		if t.wiring = w; len(w.bindings) == 0 && !r.fresh {
			t = tracked{wiring: w, shown: t.shown}
		}
		r.refresh(&t)
		r.actions = append(r.actions, t)
	}
}
