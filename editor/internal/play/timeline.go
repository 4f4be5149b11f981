package play

import (
	"fmt"
	"math"

	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/internal/inside/systemsx"
)

// What the timeline keeps.
const (
	keptSeconds = 10
	keptBytes   = 128 << 20
)

// timeline moves the game among the moments of its history.
type timeline struct {
	p       *player
	history history
	off     bool
	fault   error // why nothing is kept of this play
	// newest counts the ticks that have been played, and shown those that led to the world as it is.
	newest, shown int
	wanted        int // the tick that the slider is on its way to, or -1

	pane          *shell.Pane
	slider        gui.Slider
	oldest, place gui.Label
	memory        gui.Label
	told          reading
}

// reading is what the pane shows.
type reading struct {
	first, shown, newest, bytes int
	started, off, failed        bool
}

func (t *timeline) open(p *player) {
	s := p.shell
	t.p, t.wanted, t.told.first = p, -1, -1
	t.history = history{span: keptSeconds * p.App.Systems.TickRate(), budget: keptBytes}
	t.pane = s.Panel(shell.Bottom, "Timeline", "timeline")
	row := s.ToolRow(t.pane, "tools")
	s.ToolToggle(row, "record", "Keep the last seconds of play", func(on bool) {
		if t.off = !on; t.off {
			t.history.clear()
			t.newest = t.shown
		}
	}).SetChecked(true)
	s.ToolSeparator(row)
	s.CommandButton(row, "rewind", backCommand)
	s.CommandButton(row, "pause", pauseCommand)
	s.CommandButton(row, "step", stepCommand)
	t.place, t.memory = gui.Add[gui.Label](row, "place"), gui.Add[gui.Label](row, "memory")
	t.place.SetStretch(1)

	track := gui.Add[gui.Row](t.pane, "track")
	track.SetPadding(look.Pad, look.Pad)
	track.SetSpacing(2 * look.Gap)
	t.oldest, t.slider = gui.Add[gui.Label](track, "oldest"), gui.Add[gui.Slider](track, "slider")
	now := gui.Add[gui.Label](track, "now")
	now.SetText("now")
	t.oldest.SetSize(geom.V2(48, 0))
	for _, l := range [...]gui.Label{t.oldest, now, t.memory} {
		p.Fail(l.SetColor(look.Muted))
	}
	t.slider.SetStretch(1)
	t.slider.SetMin(-1)
	t.slider.SetMax(0)
	t.slider.SetStep(1)
	t.slider.OnChanged(func(float64) {
		// The slider also tells of what update gives it.
		if back := int(math.Round(t.slider.Value())); back != t.told.shown-t.told.newest {
			t.scrub(t.newest + back)
		}
	})
}

func (t *timeline) start() {
	t.stop()
	t.record()
}

func (t *timeline) stop() {
	t.history.clear()
	t.newest, t.shown, t.wanted, t.fault = 0, 0, -1, nil
}

func (t *timeline) record() {
	if t.off || t.fault != nil {
		return
	}
	if t.fault = t.history.take(t.p.App.Snapshots, t.shown); t.fault != nil {
		t.history.clear()
	}
}

// resume gives up what came after the moment that shows.
func (t *timeline) resume() {
	t.history.cut(t.shown)
	t.newest = t.shown
}

func (t *timeline) ticked() {
	t.resume()
	t.shown++
	if t.newest++; t.history.due(t.shown) {
		t.record()
	}
}

func (t *timeline) reachesBack() bool {
	return len(t.history.moments) > 0 && t.history.moments[0].tick < t.shown
}

// scrub seeks in the next gap. A drag asks many times in a frame, and only the last counts.
func (t *timeline) scrub(tick int) {
	if t.wanted < 0 {
		t.p.later(func() {
			if t.wanted >= 0 {
				t.seek(t.wanted)
			}
		})
	}
	t.wanted = max(tick, 0)
}

// step pauses, and goes to the moment before or after. After the last comes a new tick.
func (t *timeline) step(by int) {
	t.p.later(func() {
		switch h := &t.history; {
		case t.p.session == nil:
		case by < 0:
			t.seek(t.shown - 1)
		case t.shown < t.newest:
			t.seek(h.moments[h.index(t.shown)+1].tick)
		default:
			t.p.SetMode(core.Paused)
			systemsx.Force(t.p.App.Systems, 1)
		}
	})
}

// seek pauses, and restores the last moment that is not after a tick.
func (t *timeline) seek(tick int) {
	p, h := t.p, &t.history
	t.wanted, t.told.first = -1, -1
	if p.SetMode(core.Paused); t.shown == t.newest {
		t.record() // it may lie between two moments, or have been edited
	}
	if len(h.moments) == 0 {
		return
	}
	m := h.moments[h.index(tick)]
	if m.tick == t.shown {
		return
	}
	was := p.journal.SetSimulating(true)
	err := p.App.Snapshots.Restore(m.state)
	if p.journal.SetSimulating(was); err != nil {
		p.Fail(fmt.Errorf("the timeline cannot go back past a change to a component's fields: %w", err))
		h.clear()
		t.newest = t.shown
		return
	}
	t.shown = m.tick
	p.Select(p.Selection()...)
	p.WorldChanged.Emit()
}

func (t *timeline) update() {
	h := &t.history
	now := reading{t.newest, t.shown, t.newest, h.bytes, t.p.session != nil, t.off, t.fault != nil}
	if len(h.moments) > 0 {
		now.first = h.moments[0].tick
	}
	if now == t.told || t.wanted >= 0 || !t.pane.Showing() {
		return
	}
	t.told = now
	seconds := func(ticks int) float64 { return float64(ticks) / float64(t.p.App.Systems.TickRate()) }
	t.slider.SetEnabled(now.first < now.newest)
	t.slider.SetMin(float64(min(now.first-now.newest, -1)))
	t.slider.SetValue(float64(now.shown - now.newest))
	t.oldest.SetText(fmt.Sprintf("%.1f s", seconds(now.first-now.newest)))
	t.memory.SetText(fmt.Sprintf("%d moments, %.1f MB", len(h.moments), float64(h.bytes)/(1<<20)))
	switch tick := t.p.App.Systems.Clock().Tick; {
	case t.off:
		t.place.SetText("Nothing is being kept.")
	case !now.started:
		t.place.SetText(fmt.Sprintf("Keeps the last %d seconds of play.", keptSeconds))
	case now.failed:
		t.place.SetText("Nothing is being kept: " + t.fault.Error())
	case now.shown == now.newest:
		t.place.SetText(fmt.Sprintf("Tick %d", tick))
	default:
		t.place.SetText(fmt.Sprintf("Tick %d, %.2f s back. F7 plays on from here.", tick, seconds(now.newest-now.shown)))
	}
}
