package gui

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/carina-engine/carina/geom"
)

// callMethod calls a method by name, as a script does.
func callMethod(k *kit, w Widget, name string, args ...any) (any, error) {
	m, err := k.Registry.Member(w.Entity(), name)
	k.check(err)
	return m.Call(w.Entity(), args...)
}

func TestAScriptFillsAList(t *testing.T) {
	k := newKit(t, nil)
	gold := map[string]any{"text": "Keep", "cells": []any{"7"}, "color": "#e0b040", "tooltip": "Full", "value": 12.0}
	k.make("ListBox", "/gui/rooms", map[string]any{
		"columns": []any{"Room", map[string]any{"text": "Ping", "width": "25%+8", "align": "right"}},
		"items":   []any{"Arena", []any{"Cave", 3.0}, gold}, "value": 12.0, "sortColumn": 1, "sortDescending": true,
	})
	rooms, _ := As[ListBox](k.at("rooms"))
	if got, want := k.get("/gui/rooms", "items").([]any)[2], any(gold); !reflect.DeepEqual(got, want) {
		t.Errorf("the item reads back as %v", got)
	}
	if got := fmt.Sprint(rooms.Selected(), rooms.Rows(), rooms.Columns()[1]); got != "2 [0 2 1] {Ping 8 0.25 2}" {
		t.Errorf("got %s", got)
	}
	var heard []string
	rooms.OnChanged(func(index int) { heard = append(heard, fmt.Sprint(index, " ", rooms.Value())) })
	rooms.OnAccepted(func(index int) { heard = append(heard, fmt.Sprint("accepted ", index)) })
	rooms.OnSorted(func(column int, descending bool) { heard = append(heard, fmt.Sprint("sorted ", column, descending)) })
	k.clickAt(geom.V2(30, 15))
	k.keys("up", "enter")
	if got := strings.Join(heard, ", "); got != "sorted 0 false, 1 Cave, accepted 1" {
		t.Errorf("heard %s", got)
	}
	if _, err := callMethod(k, rooms.Widget, "addItem", map[string]any{"txt": "x"}); err == nil || !strings.Contains(err.Error(), `"text"`) {
		t.Errorf("a misspelt field gave %v", err)
	}
}

type scriptFunction func(args ...any) (any, error)

func (f scriptFunction) Call(args ...any) (any, error) { return f(args...) }

func TestAFailingSourceIsReportedOnce(t *testing.T) {
	k := newKit(t, nil)
	list := Add[ListBox](k.Root(), "log")
	_, err := callMethod(k, list.Widget, "setSource", 100.0, scriptFunction(func(args ...any) (any, error) {
		if args[0] == 0.0 {
			return "first", nil
		}
		return nil, errors.New("no such room")
	}))
	k.check(err)
	_ = k.RunFrames(3) // its error is the one in the log
	if log := k.log.String(); strings.Count(log, "no such room") != 1 || !strings.Contains(log, "/gui/log, for item 1") || list.Item(0).Text != "first" {
		t.Errorf("the log has %q", log)
	}
}

func TestAnItemReadsAsARecordingGivesItBack(t *testing.T) {
	k := newKit(t, nil)
	list := Add[ListBox](k.Root(), "l")
	cells := []string{"a"}
	k.check(list.AddItem(ListItem{Text: "x", Cells: cells, Color: geom.RGB(0.1, 0.2, 0.3), Value: uint8(7)}))
	cells[0], list.Item(0).Cells[0] = "changed", "changed"
	data, err := json.Marshal(list.Item(0))
	k.check(err)
	var replayed ListItem
	k.check(json.Unmarshal(data, &replayed))
	if !reflect.DeepEqual(replayed, list.Item(0)) || replayed.Cells[0] != "a" || list.IndexOf(7) != 0 {
		t.Errorf("got %#v for %#v", replayed, list.Item(0))
	}
}

func TestALayoutsItemsReloadAndClone(t *testing.T) {
	file := func(items string) string {
		return layout(`<Window type="Column" name="form"><Window type="ComboBox" name="level">
			<Property name="SelectedIndex" value="0"/><Property name="Items" value="` + items + `"/></Window></Window>`)
	}
	k := newKit(t, map[string]string{"form.layout": file("Easy|Hard")})
	form, err := k.Load("form.layout")
	k.check(err)
	level, err := Find[ComboBox](form, "level")
	k.check(err)
	k.click(level)
	k.keys("down", "enter")
	k.edit("form.layout", file("Easy|Normal|Hard"))
	twin, err := callMethod(k, level.Widget, "clone", "/gui/form/twin")
	k.check(err)
	for _, path := range []string{"/gui/form/level", "/gui/form/twin"} {
		if got := fmt.Sprint(k.get(path, "count"), k.get(path, "selected"), " ", k.get(path, "text")); got != "3 2 Hard" {
			t.Errorf("%s has %s (cloned as %v)", path, got, twin)
		}
	}
}

func TestADialogsListBoxWorks(t *testing.T) {
	k := newKit(t, map[string]string{"rooms.xml": `<dialog id="1" text="房间" xpos="0" ypos="0" height="200" width="300">
		<listbox id="2" xpos="20" ypos="40" height="120" width="200"></listbox></dialog>`})
	dialog, err := k.Load("rooms.xml")
	k.check(err)
	list, _ := As[ListBox](dialog.ByID(2))
	k.check(list.SetTexts("一号", "二号"))
	k.clickAt(list.Rect().Center().Sub(geom.V2(0, 20)))
	if list.Value() != "二号" || list.Pointed() != 1 {
		t.Errorf("the value is %v, and the pointer is on %d", list.Value(), list.Pointed())
	}
}

func TestBoundItemsKeepTheirSelection(t *testing.T) {
	k := newKit(t, map[string]string{"form.layout": layout(`<Window type="DefaultWindow" name="form">
		<Window type="Label" name="word"><Property name="Text" value="Hard"/></Window>
		<Window type="ComboBox" name="level"><Property name="Items" value="Easy|{../word.text}"/><Property name="SelectedIndex" value="1"/></Window>
		</Window>`)})
	_, err := k.Load("form.layout")
	k.check(err)
	for _, word := range []string{"Hard", "困难"} {
		k.at("form/word").SetText(word)
		k.frames(1)
		if got := k.at("form/level").Text(); got != word {
			t.Errorf("it shows %q, want %q", got, word)
		}
	}
}
