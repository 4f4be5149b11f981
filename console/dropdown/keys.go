package dropdown

import (
	"strings"

	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/input"
)

// intercept takes the console's own keys. The others go on to the interface, which
// keeps them from the game, since the console is modal.
func (p *Plugin) intercept(e input.Raw) bool {
	pressed := e.Kind == input.RawDown || e.Kind == input.RawRepeat
	switch {
	case e.Kind == input.RawText && p.toggled:
		return true
	case e.Kind == input.RawDown, e.Kind == input.RawFocusLost, e.Kind == input.RawUp && e.Control == p.key:
		p.toggled = false
	}
	if p.disabled || !pressed && e.Kind != input.RawText || !p.visible && e.Control != p.key {
		return false
	}
	defer p.journal.SetSimulating(p.journal.SetSimulating(false))
	switch {
	case e.Control == p.key && e.Kind == input.RawRepeat:
		return p.toggled
	case e.Control == p.key && !e.Shift && !e.Alt && (p.visible || e.Ctrl || !p.typesElsewhere()):
		p.toggled = true
		p.SetVisible(!p.visible)
		return true
	case !p.visible || strings.HasPrefix(e.Control, "mouse:"):
		return false
	case !p.view.Alive() || strings.Contains(e.Control, ":"):
		return true
	}
	return p.handle(e)
}

// typesElsewhere reports whether the console's key is a character for one of the game's own fields.
func (p *Plugin) typesElsewhere() bool {
	if isFunctionKey(p.key) || !p.gui.WantsKeys() {
		return false
	}
	field, ok := gui.As[gui.TextField](p.gui.Focus())
	return ok && !field.ReadOnly()
}

func isFunctionKey(name string) bool {
	return len(name) > 1 && name[0] == 'f' && name[1] >= '1' && name[1] <= '9' || name == "printscreen"
}

// handle reports whether it has dealt with a key, which the line otherwise gets.
func (p *Plugin) handle(e input.Raw) bool {
	log, line := p.view.Log, p.view.Box
	switch key := e.Stroke.Key; {
	case key == "escape":
		p.SetVisible(false)
	case key == "pageup":
		log.ScrollPages(-1)
	case key == "pagedown":
		log.ScrollPages(1)
	case key == "copy" && log.Focused(), key == "selectall" && log.Focused():
		return false
	case e.Kind != input.RawText && key == "":
		if e.Ctrl && e.Control == "l" {
			p.view.Clear()
		}
	default:
		if !line.Focused() {
			line.Focus()
		}
		return p.line.Edit(e.Stroke)
	}
	return true
}
