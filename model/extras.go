package model

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/model/internal/prefab"
	"github.com/carina-engine/carina/registry"
)

// applyExtras gives e the components that a node's custom properties name. Only
// what differs from before is set, so a reload leaves the rest as the game has it.
// report may be nil.
func (u *unpacker) applyExtras(e ecs.Entity, before, now *prefab.Node, report func(err error, mild bool)) {
	if report == nil {
		report = func(error, bool) {}
	}
	r := u.app.Registry
	old, wanted := u.componentsOf(before, func(error, bool) {}), u.componentsOf(now, report)
	for _, name := range slices.Sorted(maps.Keys(old)) {
		if fromFile := name == "Light" && now.Light != nil || name == "Camera" && now.Camera != nil; wanted[name] == nil && !fromFile && name != nodeName {
			_, _ = r.Remove(e, name) // another component may need it
		}
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		members := wanted[name]
		if u.app.World.Has(e, registryx.TypeNamed(r, name).ID) {
			maps.DeleteFunc(members, func(key string, value any) bool { return reflect.DeepEqual(old[name][key], value) })
		}
		if err := r.Add(e, name, members); err != nil {
			report(err, false)
		}
	}
	if err := u.refresh(e, false); err != nil {
		report(err, false)
	}
}

// componentsOf returns the members that a node sets, by component.
func (u *unpacker) componentsOf(node *prefab.Node, report func(err error, mild bool)) map[string]map[string]any {
	r, all := u.app.Registry, map[string]map[string]any{}
	for _, a := range node.Additions() {
		t, err := r.Type(a.Component)
		if err != nil {
			if u.meansComponent(a) {
				report(err, true)
			}
			continue
		}
		members, err := membersOf(t, a)
		if err != nil {
			report(fmt.Errorf("%s: %w", a.Component, err), false)
		} else if all[t.Name] == nil {
			all[t.Name] = members
		} else {
			maps.Copy(all[t.Name], members)
		}
	}
	return all
}

// meansComponent tells a misspelt or undefined component from another tool's notes.
func (u *unpacker) meansComponent(a prefab.Addition) bool {
	text, _ := a.Value.(string)
	_, isObject := a.Value.(map[string]any)
	var names []string
	for _, t := range u.app.Registry.Types() {
		names = append(names, t.Name)
	}
	nearest := suggest.Nearest(a.Component, names)
	alike := len(a.Component) > 3 && max(len(nearest)-len(a.Component), len(a.Component)-len(nearest)) <= 1 && strings.EqualFold(nearest[:2], a.Component[:2])
	return a.Member != "" || isObject || strings.HasPrefix(text, "{") || alike
}

// membersOf takes values as Blender's panel of custom properties can hold them,
// where an object is text, and a switch may be a number.
func membersOf(t *registry.Type, a prefab.Addition) (map[string]any, error) {
	members, _ := a.Value.(map[string]any)
	text, isText := a.Value.(string)
	switch text = strings.TrimSpace(text); {
	case a.Member != "":
		members = map[string]any{a.Member: a.Value}
	case strings.HasPrefix(text, "{"):
		if err := json.Unmarshal([]byte(text), &members); err != nil {
			return nil, fmt.Errorf("invalid JSON: %w", err)
		}
	case isText && text != "" && t.Has("source"):
		members = map[string]any{"source": text}
	case isText && text != "":
		return nil, fmt.Errorf("expected a JSON object of members, got %.64q", text)
	case members == nil:
		members = map[string]any{}
	}
	for _, m := range t.Members() {
		if m.Type == nil {
			continue
		}
		switch v := members[m.Name].(type) {
		case float64:
			if m.Type.Kind() == reflect.Bool && (v == 0 || v == 1) {
				members[m.Name] = v == 1
			}
		case string:
			var parsed any
			if m.Type.Kind() != reflect.String && json.Unmarshal([]byte(v), &parsed) == nil {
				members[m.Name] = parsed
			}
		}
	}
	return members, nil
}

// reportExtras tells of a fault in a node's custom properties. A mild one may be no
// mistake, and is a warning.
func (u *unpacker) reportExtras(model ecs.Entity, f *prefab.Prefab, node string, err error, mild bool) {
	u.loader.report(model, &Model{Optional: mild}, fmt.Errorf("%s: the extras of node %q: %w", f.Rig.Source, node, err))
}
