package shell

import (
	"cmp"
	"encoding/json"

	"github.com/carina-engine/carina/geom"
)

const layoutFile = "user:editor/docks.json"

// layout is what is remembered of the docks from one run to the next.
type layout struct {
	Left   float32            `json:"left"`
	Right  float32            `json:"right"`
	Bottom float32            `json:"bottom"`
	High   float32            `json:"high"` // the two at the left share what these leave
	Low    float32            `json:"low"`
	Tabs   [Bottom + 1]string `json:"tabs"`
	Folded bool               `json:"folded"`
}

var firstLayout = layout{Left: 260, Right: 330, Bottom: 160, High: 200, Low: 200, Folded: true}

func (s *Shell) readLayout() layout {
	l := firstLayout
	if data, err := s.core.App.Assets.Read(layoutFile); err != nil || json.Unmarshal(data, &l) != nil {
		return firstLayout
	}
	return l
}

func (s *Shell) applySizes() {
	const most = 1 << 14
	fit := func(size float32) float32 { return geom.Clamp(size, 1, most) }
	l := s.saved
	s.left.SetSize(geom.V2(fit(l.Left), 0))
	s.docks[Right].box.SetSize(geom.V2(fit(l.Right), 0))
	s.docks[Bottom].box.SetSize(geom.V2(0, fit(l.Bottom)))
	s.docks[Left].box.SetSize(geom.V2(0, fit(l.High)))
	s.docks[LeftLow].box.SetSize(geom.V2(0, fit(l.Low)))
}

func (s *Shell) rememberSizes() {
	l := &s.saved
	if s.left.Showing() {
		l.Left = s.left.Rect().Width
	}
	if s.rightBar.Showing() {
		l.Right = s.docks[Right].box.Rect().Width
	}
	if s.downBar.Showing() {
		l.Bottom = s.docks[Bottom].box.Rect().Height
	}
	if s.lowBar.Showing() {
		l.High, l.Low = s.docks[Left].box.Rect().Height, s.docks[LeftLow].box.Rect().Height
	}
	s.writeLayout()
}

func (s *Shell) rememberTabs() {
	was := s.saved
	for i, d := range s.docks[:centre] {
		if s.saved.Tabs[i] = ""; d.current != nil {
			s.saved.Tabs[i] = cmp.Or(d.current.covers, d.current).title // the next run starts in the first workspace
		}
	}
	if s.saved.Folded = s.docks[Bottom].current == nil; s.saved != was {
		s.writeLayout()
	}
}

func (s *Shell) resetLayout() {
	s.saved = firstLayout
	s.applySizes()
	s.setBare(false)
	for _, d := range s.docks[:Bottom] {
		if len(d.panes) > 0 {
			d.show(d.panes[0])
		}
	}
	s.docks[Bottom].show(nil)
	s.writeLayout()
}

func (s *Shell) writeLayout() {
	data, _ := json.Marshal(s.saved) // plain fields
	if err := s.core.App.Assets.Write(layoutFile, data); err != nil {
		s.core.Say("The docks will not be remembered: " + err.Error())
	}
}
