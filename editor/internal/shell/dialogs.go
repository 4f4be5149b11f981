package shell

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/folders"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
)

// dialogs shows one at a time, in the order in which they were asked for.
type dialogs struct {
	open    *dialog
	waiting []func()
}

// A dialog is a modal window with a column to fill.
type dialog struct {
	s         *Shell
	window    gui.Window
	body      gui.Column
	row       gui.Row
	cancelled func()
	key       func(control string) (taken bool) // gets keys before any widget
}

func (s *Shell) showDialog(title string, size geom.Vec2, fill func(*dialog)) {
	s.dialogs.waiting = append(s.dialogs.waiting, func() {
		w := gui.Add[gui.Window](s.root, "dialog")
		d := &dialog{s: s, window: w, body: gui.Add[gui.Column](w, "body")}
		s.dialogs.open = d
		w.SetText(title)
		w.SetSize(size)
		s.set(w.Widget, "MaxSize", "95% 90%")
		s.set(w.Widget, "RollUpEnabled", "false")
		w.SetAlign(gui.Center, gui.Center)
		w.SetResizable(size.Y > 0)
		w.SetModal(true)
		w.OnClosed(func() { d.finish(d.cancelled) })
		d.body.SetArea(gui.Px(0), gui.Px(0), gui.Percent(100), gui.Percent(100))
		d.body.SetSpacing(8)
		fill(d)
	})
	s.nextDialog()
}

func (s *Shell) nextDialog() {
	if q := &s.dialogs; q.open == nil && len(q.waiting) > 0 {
		show := q.waiting[0]
		q.waiting = q.waiting[1:]
		show()
	}
}

// finish closes the dialog, once, and then calls a function unless that is nil.
func (d *dialog) finish(then func()) {
	if d.s.dialogs.open != d {
		return
	}
	d.s.dialogs.open = nil
	d.window.Destroy()
	if then != nil {
		then()
	}
	d.s.nextDialog()
}

func (d *dialog) label(name, text string) gui.Label {
	l := gui.Add[gui.Label](d.body, name)
	l.SetWrap(true)
	l.SetText(text)
	return l
}

// button adds one to the row at the bottom. The first stands out.
func (d *dialog) button(text string, run func()) gui.Button {
	skinType := ""
	if !d.row.Alive() {
		d.row, skinType = gui.Add[gui.Row](d.body, "buttons"), "PrimaryButton"
		d.row.SetJustify(gui.JustifyEnd)
		d.row.SetSpacing(8)
		d.row.SetMargin(0, 4, 0, 0)
	}
	b := add[gui.Button](d.s, d.row, text, skinType)
	b.SetText(text)
	b.SetMinSize(geom.V2(80, 26))
	b.OnClicked(run)
	return b
}

// Ask shows a question. The answer is the index of a button, or -1 after Escape.
func (s *Shell) Ask(title, text string, buttons []string, answer func(button int)) {
	if len(buttons) == 0 {
		buttons = []string{"OK"}
	}
	s.showDialog(title, geom.V2(max(420, float32(len(buttons))*130), 0), func(d *dialog) {
		d.cancelled = func() { answer(-1) }
		d.label("text", text).SetStretch(1) // a long one is cut, and the buttons are not
		for i, text := range buttons {
			d.button(text, func() { d.finish(func() { answer(i) }) })
		}
		d.row.Focus()
	})
}

// Prompt asks for a line of text. An error from accept is shown, and the dialog stays.
func (s *Shell) Prompt(title, label, text string, accept func(text string) error) {
	s.prompt(title, label, "OK", text, [2]int{0, len([]rune(text))}, accept)
}

// A warning is an answer that is accepted the second time.
type warning struct{ error }

func (s *Shell) prompt(title, label, verb, text string, selected [2]int, accept func(text string) error) {
	s.showDialog(title, geom.V2(460, 0), func(d *dialog) {
		d.label("label", label).SetVisible(label != "")
		box := gui.Add[gui.EditBox](d.body, "text")
		mistake := d.label("error", "")
		mistake.SetVisible(false)
		try := func() {
			err := accept(box.Text())
			if err == nil {
				d.finish(nil)
				return
			}
			colour := look.Error
			if errors.As(err, new(warning)) {
				colour = look.Warning
			}
			_ = mistake.SetColor(colour) // a label has one
			mistake.SetText(err.Error())
			mistake.SetVisible(true)
			box.Focus()
		}
		d.button(verb, try)
		d.button("Cancel", d.window.Close)
		box.SetText(text)
		box.OnAccepted(func(string) { try() })
		box.OnChanged(func(string) { mistake.SetVisible(false) })
		box.Focus()
		box.Select(selected[0], selected[1])
	})
}

// SaveAs asks for the name of a file to write, which gets the extension if it lacks it.
// It asks again before one is replaced. An error from accept is shown, and the dialog stays.
func (s *Shell) SaveAs(title string, suggested asset.ID, extension string, accept func(file asset.ID) error) {
	var warned asset.ID
	s.askName(title, "Save", suggested, extension, func(file asset.ID) error {
		if s.core.App.Assets.Exists(file) == nil && file != warned {
			warned = file
			return warning{fmt.Errorf("%s is there already. Save again to replace it", file)}
		}
		return accept(file)
	})
}

// NewFile is [Shell.SaveAs] for a name that nothing has yet.
func (s *Shell) NewFile(title string, suggested asset.ID, extension string, accept func(file asset.ID) error) {
	s.askName(title, "Create", suggested, extension, func(file asset.ID) error {
		if s.core.App.Assets.Exists(file) == nil {
			return fmt.Errorf("%s is there already", file)
		}
		return accept(file)
	})
}

func (s *Shell) askName(title, verb string, suggested asset.ID, extension string, accept func(asset.ID) error) {
	_, name := folders.Split(suggested)
	if s.folder != "" {
		suggested = folders.In(s.folder, name)
	}
	stem := len([]rune(strings.TrimSuffix(string(suggested), extension)))
	selected := [2]int{max(0, len([]rune(suggested))-len([]rune(name))), stem}
	s.prompt(title, "A name within the game's folder:", verb, string(suggested), selected, func(text string) error {
		file, err := s.fileNamed(text, extension)
		if err != nil {
			return err
		}
		return accept(file)
	})
}

// fileNamed checks a name that was typed.
func (s *Shell) fileNamed(text, extension string) (asset.ID, error) {
	text = strings.ReplaceAll(strings.TrimSpace(text), `\`, "/")
	if !folders.HasExtension(asset.ID(text), []string{extension}) {
		text += extension
	}
	within := text
	if assign, rest, assigned := strings.Cut(text, ":"); assigned && !folders.IsPrivate(assign) {
		within = rest
	}
	switch _, name := folders.Split(asset.ID(text)); {
	case len(name) <= len(extension):
		return "", errors.New("type a name")
	case !fs.ValidPath(path.Clean(within)) || path.Clean(within) == "." || strings.Contains(within, ":"):
		return "", fmt.Errorf("%s is not within the game's folder", text)
	case strings.ContainsAny(within, `*?"<>|`):
		return "", errors.New(`a name cannot have any of * ? " < > |`)
	}
	if _, err := s.core.App.Assets.Resolve(asset.ID(text)); err != nil {
		return "", err
	}
	return s.core.FileID(text), nil
}

// prompter is the shell as core asks it.
type prompter struct{ *Shell }

func (p prompter) SaveAs(title string, suggested asset.ID, extension string, chosen func(asset.ID)) {
	p.Shell.SaveAs(title, suggested, extension, func(file asset.ID) error {
		chosen(file)
		return nil
	})
}
