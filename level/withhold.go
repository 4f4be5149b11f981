package level

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/level/internal/scenefile"
	"github.com/carina-engine/carina/registry"
)

// In an editor, a value that is refused because of the file that it names is withheld:
// it is kept as an unknown one is, and the object is made without it.

// leniency says when values are withheld in an editor.
type leniency uint8

const (
	whileEditing leniency = iota
	always                // so that the scene can be saved during play
	never                 // code that makes an instance is to hear of the error
)

// fileValue is a member with the file that it names.
type fileValue struct {
	key
	file string
}

func (p *Plugin) setLeniency(l leniency) (undo func()) {
	was := p.leniency
	p.leniency = l
	return func() { p.leniency = was }
}

func (p *Plugin) lenient() bool {
	return p.editor.Pinned && (p.leniency == always || p.leniency == whileEditing && stage.Of(p.w).Mode == stage.Editing)
}

// lineOfFile finds the place of a mistake, such as "door.js:3", in a message.
var lineOfFile = regexp.MustCompile(`\.[a-z]+:\d`)

// withhold takes from a plan the files that a component refuses, or the whole component if it
// is nothing without them. It reports false if the mistake is the scene's own.
func (p *Plugin) withhold(o *object, pl *plan, t *registry.Type, cause error) bool {
	var own, files []key
	for _, k := range slices.SortedFunc(maps.Keys(o.settings), key.compare) {
		if _, aside := pl.unknown[k]; !aside && k.component == t.Name && k.member != "" {
			own = append(own, k)
			if m := p.settable(k); m.Type == assetType && m.Kind == registry.Field && fileOf(o, k) != "" {
				files = append(files, k)
			}
		}
	}
	rest := slices.DeleteFunc(slices.Clone(own), func(k key) bool { return slices.Contains(files, k) })
	whole, blamed := p.probe(o, t, rest) != nil, map[key]error{}
	for _, k := range files {
		if whole {
			alone := p.probe(o, t, []key{k})
			if alone != nil && alone.Error() == cause.Error() || lineOfFile.MatchString(cause.Error()) || p.hasWaited(o, k) {
				blamed[k] = cause
			}
		} else if err := p.probe(o, t, append(rest, k)); err != nil {
			blamed[k] = err
		} else {
			rest = append(rest, k)
		}
	}
	if len(blamed) == 0 {
		return false
	}
	if pl.baseline = nil; pl.unknown == nil {
		pl.unknown = map[key]any{}
	}
	for _, k := range own {
		err, guilty := blamed[k]
		if guilty {
			p.refusals[fileValue{k, fileOf(o, k)}] = err
		} else if !whole {
			continue
		}
		m, value := p.settable(k), o.settings[k].value
		if i := slices.IndexFunc(pl.late, func(v lateValue) bool { return v.member == m }); i >= 0 {
			value, pl.late = pl.late[i].value, slices.Delete(pl.late, i, i+1)
		}
		if m.Kind == registry.Field {
			value = withRefs(freeze(pl.mould.Get(m), isNarrow(m.Type, 0), nil), value) // as a baseline has it
			_ = pl.mould.Set(m, m.Default())                                           // the next check finds what is wrong
		}
		pl.unknown[k] = value
	}
	if whole {
		pl.mould.Remove(t)
		pl.unknown[key{component: t.Name}] = present{}
	}
	return true
}

// hasWaited reports whether a value has been withheld before. If its file is there now but
// does not fit the object's other values, the open scene must still be fit to save.
func (p *Plugin) hasWaited(o *object, k key) bool {
	return p.refusals[fileValue{k, fileOf(o, k)}] != nil
}

func fileOf(o *object, k key) string {
	file, _ := o.settings[k].value.(string)
	return file
}

// probe checks a component with only some of an object's values.
func (p *Plugin) probe(o *object, t *registry.Type, keys []key) error {
	mould, _ := p.mould(o.class)
	for _, other := range mould.Types() {
		mould.Remove(other)
	}
	mould.Add(t)
	for _, k := range keys {
		_ = mould.Set(p.settable(k), thaw(o.settings[k].value, nil)) // it is a property or a reference, which is set later
	}
	_, err := mould.Check()
	return err
}

// eachWithheld visits the values that are withheld from objects. They share rest, unless
// visit reports that it has changed that.
func (p *Plugin) eachWithheld(visit func(e ecs.Entity, rest *scenefile.Node, v fileValue) (changed bool)) {
	if len(p.refusals) == 0 {
		return
	}
	parsed := map[string]*scenefile.Node{}
	for _, e := range slices.Collect(p.keepers.Entities()) {
		text := p.kept.Read(e).Text
		if parsed[text] == nil {
			parsed[text] = cmp.Or(p.keptOf(e), &scenefile.Node{})
		}
		rest := parsed[text]
		for _, v := range p.withheldIn(rest) {
			if visit(e, rest, v) {
				delete(parsed, text)
			}
		}
	}
}

func (p *Plugin) withheldIn(rest *scenefile.Node) (values []fileValue) {
	for _, entry := range rest.Entries {
		members, _ := entry.Value.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(members)) {
			file, _ := members[name].(string)
			if v := (fileValue{key{entry.Key, name}, file}); p.refusals[v] != nil && p.settable(v.key) != nil {
				values = append(values, v)
			}
		}
	}
	return values
}

// needsRemaking reports whether e is to get a withheld value that its class's Init should
// have seen, as a model's file gives it children.
func (p *Plugin) needsRemaking(e ecs.Entity, o *object) bool {
	if len(p.refusals) == 0 || !p.kept.Has(e) || !p.hasInit(o.class) || p.check(o) != nil {
		return false
	}
	return slices.ContainsFunc(p.withheldIn(cmp.Or(p.keptOf(e), &scenefile.Node{})), func(v fileValue) bool {
		return o.plan.unknown[v.key] == nil && !slices.Contains(p.keptOf(e).Order, v.component)
	})
}

func (p workshop) Withheld() (why []error) {
	told, root := map[fileValue]bool{}, p.Current()
	p.eachWithheld(func(e ecs.Entity, _ *scenefile.Node, v fileValue) bool {
		if !told[v] && p.within(e, root) {
			told[v], why = true, append(why, fmt.Errorf("%s: %s: %w", p.r.Describe(e), v.component, p.refusals[v]))
		}
		return false
	})
	return why
}

func (p workshop) DropReplaced() {
	p.eachWithheld(func(e ecs.Entity, rest *scenefile.Node, v fileValue) bool {
		m, whole := p.settable(v.key), slices.Contains(rest.Order, v.component)
		now, absent := m.Get(e)
		if absent == nil && now == m.Default() || absent != nil && whole {
			return false
		}
		rest.Order = slices.DeleteFunc(rest.Order, func(name string) bool { return name == v.component })
		rest.Entries = slices.DeleteFunc(rest.Entries, func(entry scenefile.Entry) bool {
			members, _ := entry.Value.(map[string]any)
			if entry.Key == v.component {
				delete(members, v.member)
				return whole || len(members) == 0
			}
			return p.dropProperties(e, entry.Key, members)
		})
		p.setKept(e, rest)
		return true
	})
}

// dropProperties gives e the properties that waited with a file, such as a model's clip,
// if it can take them now. It reports whether they were all the members.
func (p *Plugin) dropProperties(e ecs.Entity, component string, members map[string]any) bool {
	had := len(members)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		m := p.settable(key{component, name})
		if m != nil && m.Kind == registry.Property && p.w.Has(e, m.Owner.ID) && !refers(members[name]) {
			_ = m.Set(e, thaw(members[name], nil)) // or else it was the old file's
			delete(members, name)
		}
	}
	return had > 0 && len(members) == 0
}
