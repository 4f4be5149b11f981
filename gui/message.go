package gui

import (
	"encoding/json"
	"strconv"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/registry"
)

// answerKind is the command that settles a message box: an answer, as JSON.
const answerKind = "gui.answer"

// Dismissed is the answer of a message box that was closed or destroyed without one.
const Dismissed = -1

// MessageOptions are what a message box has beside its text. None of them is markup.
type MessageOptions struct {
	Title   string   `doc:"The text of its title bar, which it lacks without one."`
	Buttons []string `doc:"Their texts, by default \"OK\". The first has the focus."`
}

type answer struct {
	Box    int `json:"box"`
	Button int `json:"button"`
}

// messages is the boxes whose answers the simulation waits for, by their numbers.
type messages struct {
	waiting map[int]func(button int)
	opened  int
}

// Message shows a text in a modal window. The result is the index of the button that
// the player presses, or [Dismissed]. It comes as a handler's call does, also in a pause.
func (p *Plugin) Message(text string, options MessageOptions) *registry.Future[int] {
	result := new(registry.Future[int])
	box, buttons, err := p.buildMessage(text, options)
	if err != nil {
		result.Settle(Dismissed, err)
		return result
	}
	answered := false
	finish := func(button int) {
		answered = true
		box.Destroy()
		result.Settle(button, nil)
		p.journal.Resume()
	}
	send := func(button int) { p.journal.Later(func() { finish(button) }) }
	if m := &p.messages; p.journal.Simulating() { // a replay opens only these again
		m.opened++
		number := m.opened
		m.waiting[number] = finish
		send = func(button int) {
			data, _ := json.Marshal(answer{number, button}) // two numbers
			p.journal.Post(answerKind, data)
		}
	}
	choose := func(button int) {
		if !answered {
			answered = true
			box.SetVisible(false)
			send(button)
		}
	}
	for i, button := range buttons {
		button.w.On(ui.Clicked, func() { choose(i) })
	}
	box.w.On(ui.Closed, func() { choose(Dismissed) })
	box.gone = func() { choose(Dismissed) }
	buttons[0].Focus()
	return result
}

// settleMessage applies an answerKind command.
func (p *Plugin) settleMessage(data []byte) {
	var a answer
	if json.Unmarshal(data, &a) != nil {
		return
	}
	if finish := p.messages.waiting[a.Box]; finish != nil {
		delete(p.messages.waiting, a.Box)
		finish(a.Button)
	}
}

func (p *Plugin) buildMessage(text string, options MessageOptions) (box Window, buttons []Button, err error) {
	const width, gap, buttonWidth = 400, 8, 88
	p.fit()
	path := rootPath + "/message"
	for i := 2; p.taken(path); i++ {
		path = rootPath + "/message_" + strconv.Itoa(i)
	}
	if box, err = Create[Window](p.Root(), path); err != nil {
		return box, nil, err
	}
	label, row := Label{}, Row{}
	body, err := Create[Column](box, "body")
	if err == nil {
		if label, err = Create[Label](body, "text", "StaticText"); err == nil {
			row, err = Create[Row](body, "buttons")
		}
	}
	if len(options.Buttons) == 0 {
		options.Buttons = []string{"OK"}
	}
	for i, typ := 0, "PrimaryButton"; err == nil && i < len(options.Buttons); i, typ = i+1, "" {
		var button Button
		if button, err = Create[Button](row, strconv.Itoa(i), typ); err == nil {
			button.SetText(options.Buttons[i])
			button.must("MinSize", strconv.Itoa(buttonWidth)+" 0")
			buttons = append(buttons, button)
		}
	}
	if err != nil {
		box.Destroy()
		return box, nil, err
	}
	label.SetText(text)
	label.SetWrap(true)
	label.SetStretch(1)
	label.setFlag("FrameEnabled", false)
	label.setFlag("BackgroundEnabled", false)
	label.setFlag("VertScrollbar", true)
	row.SetSpacing(gap)
	row.SetJustify(JustifyEnd)
	body.SetSpacing(2 * gap)
	body.SetArea(Px(0), Px(0), Percent(100), Percent(100))
	box.SetText(options.Title)
	box.SetTitled(options.Title != "")
	box.SetResizable(false)
	box.must("RollUpEnabled", "false")
	box.must("MaxSize", "100% 90%")
	box.SetSize(geom.V2(max(width, row.w.Preferred(geom.Vec2{}).X+6*gap), 0))
	box.Center()
	box.SetModal(true)
	return box, buttons, nil
}
