package shell

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
)

// ratePeriod is the seconds over which frames are counted.
const ratePeriod = 0.5

// status is the line at the bottom.
type status struct {
	bar                 gui.Row
	icon                gui.Image
	message, file, mode gui.Label
	frames              int
	seconds             float32
}

func (s *Shell) buildStatus(parent gui.Column) {
	st, c := &s.status, s.core
	st.bar = backdrop(parent, "status")
	st.bar.SetPadding(8, 3)
	st.bar.SetSpacing(look.Pad)
	st.bar.SetMinSize(geom.V2(0, 22))
	st.icon = gui.Add[gui.Image](st.bar, "icon")
	c.Fail(st.icon.SetImage(look.Icon("error")))
	label := func(name string) gui.Label {
		l := gui.Add[gui.Label](st.bar, name)
		c.Fail(l.SetFont(look.SmallFont))
		return l
	}
	st.message, st.mode, st.file = label("message"), label("mode"), label("file")
	st.message.SetStretch(1)
	st.file.SetMargin(12, 0, 0, 0)
	s.set(st.file.Widget, "MaxSize", "40% 0")
	for event, show := range map[*core.Event]func(){&c.Said: s.showMessage, &c.DocumentsChanged: s.showFile, &c.ModeChanged: s.showMode} {
		event.On(show)
		show()
	}
}

func (s *Shell) showMessage() {
	said, st := s.core.Status(), &s.status
	line, _, _ := strings.Cut(said.Text, "\n")
	st.message.SetText(line)
	st.message.SetTooltip(said.Text)
	st.icon.SetVisible(said.Failed)
	colour := look.Muted
	if said.Failed {
		colour = look.Error
	}
	_ = st.message.SetColor(colour) // a label has one
}

func (s *Shell) showFile() {
	front, others := s.core.Front(), 0
	text, colour := cmp.Or(string(front.File()), "New scene"), look.Muted
	if front.Dirty() {
		text, colour = text+" *", look.Warning
	}
	for _, d := range s.core.Documents() {
		if d != front && d.Dirty() {
			others++
		}
	}
	if others > 0 {
		text += fmt.Sprintf("  (%d more unsaved)", others)
	}
	s.status.file.SetText(text)
	_ = s.status.file.SetColor(colour) // a label has one
}

func (s *Shell) showMode() {
	st, mode := &s.status, s.core.Mode()
	st.frames, st.seconds = 0, 0
	st.mode.SetText([...]string{core.Playing: "Playing", core.Paused: "Paused"}[mode])
	tint := [...]float32{core.Playing: 0.35, core.Paused: 0.18}[mode]
	look.SetBackground(st.bar.Widget, look.Backdrop.Lerp(look.Selected, tint))
}

// updateStatus shows the frame rate, but only of a game that plays, so that an idle editor paints nothing.
func (s *Shell) updateStatus(dt float32) {
	st := &s.status
	if s.core.Mode() != core.Playing {
		return
	}
	if st.frames, st.seconds = st.frames+1, st.seconds+dt; st.seconds >= ratePeriod {
		st.mode.SetText(fmt.Sprintf("Playing, %.0f frames a second", float32(st.frames)/st.seconds))
		st.frames, st.seconds = 0, 0
	}
}
