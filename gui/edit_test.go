package gui

import (
	"slices"
	"testing"
)

func TestEditBoxSignalsItsText(t *testing.T) {
	k := newKit(t, nil)
	k.make("EditBox", "/gui/name", map[string]any{"placeholder": "Name", "maxLength": 4})
	box, _ := As[EditBox](k.at("name"))
	var heard []string
	box.OnChanged(func(text string) { heard = append(heard, text) })
	box.OnAccepted(func(text string) { heard = append(heard, "accepted "+text) })
	k.click(box)
	k.write("用户abc")
	k.keys("enter")
	if want := []string{"用", "用户", "用户a", "用户ab", "accepted 用户ab"}; !slices.Equal(heard, want) {
		t.Errorf("heard %q, want %q", heard, want)
	}
	if got := k.get("/gui/name", "text"); got != "用户ab" {
		t.Errorf("text = %q", got)
	}
}

func TestSpinnerIsTypedAndStepped(t *testing.T) {
	k := newKit(t, nil)
	k.make("Spinner", "/gui/level", map[string]any{"value": 3, "max": 13})
	spinner, _ := As[Spinner](k.at("level"))
	var heard []float64
	spinner.OnChanged(func(v float64) { heard = append(heard, v) })
	k.click(spinner)
	k.keys("up", "leftctrl+a")
	k.write("1x2")
	k.keys("enter", "up", "up")
	if want := []float64{4, 12, 13}; !slices.Equal(heard, want) {
		t.Errorf("heard %v, want %v", heard, want)
	}
}
