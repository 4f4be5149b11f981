package save

import (
	"fmt"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/hurry"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/snapshot"
)

type server struct{}

const (
	saveDoc = "Saves the game to a slot, as it is at the end of this tick. meta holds plain values for a menu to show."
	loadDoc = "Replaces the world by a slot's at the end of this tick, or fails and changes nothing. SLOT.previous is the save before the last."
)

func (p *Plugin) register(r *registry.Registry) {
	store := p.app.Snapshots
	save := func(slot string, meta map[string]any) *described { return describe(p.save(slot, meta)) }
	results := hurry.Of(p.app.World, store)
	load := func(slot string) *described {
		d := describe(p.load(slot))
		results.Offer(d, func() {}) // what follows it is meant for the loaded world
		d.Then(func(map[string]any, error) { results.Withdraw(d) })
		return d
	}
	r.Function("save(slot, meta?)", saveDoc, save)
	r.Function("load(slot)", loadDoc, load)
	registry.ServiceAs(r, "saves", "SaveServer", server{}).Doc("Saved games.").
		Method("list()", "Describes the slots, newest first.", p.describeAll).
		Method("exists(slot)", "Whether a slot holds a save.", func(_ ecs.Entity, slot string) (bool, error) { return p.Exists(slot) }).
		Method("remove(slot)", "Deletes a slot's save and its previous one.", func(_ ecs.Entity, slot string) error { return p.Remove(slot) }).
		Property("version", "The version of the game's data. Saves with a lower one are migrated, and those with a higher one refused.",
			func(ecs.Entity) int { return store.Version() }, p.setVersion).
		Module("saves").
		Method("save(slot, meta?)", saveDoc, func(_ ecs.Entity, slot string, meta map[string]any) *registry.Future[string] {
			return tell("saved", save(slot, meta))
		}).
		Method("load(slot)", loadDoc, func(_ ecs.Entity, slot string) *registry.Future[string] { return tell("loaded", load(slot)) })

	r.Function("saves.rename(old, now)",
		`Says that a component, or with "Health.points" and "hp" a field, had another name in earlier saves.`, p.rename)
	r.Function("saves.drop(component)", "Says that the game no longer has a component that earlier saves hold.", store.Drop)
	r.Function("saves.migrate(component, migrate)",
		"Sets a function that gets a component's fields and the version from each older save, and returns new values for fields.", p.migrate)
	r.Function("saves.onLoad(hook)", "Adds a function that gets the save's description after each load. If it throws, the load is undone.",
		func(hook registry.Callable) {
			p.OnLoad(func(info Info) error { return registry.Notify(hook, info.values()) })
		})
}

// described is a result as scripts get it. The registry passes on no map within a
// struct, so an Info becomes a map itself.
type described = registry.Future[map[string]any]

func describe(result *registry.Future[Info]) *described {
	var d described
	result.Then(func(info Info, err error) { d.Settle(info.values(), err) })
	return &d
}

// tell words a result for a console.
func tell(done string, result *described) *registry.Future[string] {
	var line registry.Future[string]
	result.Then(func(info map[string]any, err error) {
		line.Settle(fmt.Sprintf("%s %s at tick %.0f", done, info["slot"], info["tick"]), err)
	})
	return &line
}

func (p *Plugin) describeAll(ecs.Entity) ([]map[string]any, error) {
	list, err := p.List()
	all := make([]map[string]any, len(list))
	for i, info := range list {
		all[i] = info.values()
	}
	return all, err
}

func (i Info) values() map[string]any {
	return map[string]any{
		"slot": i.Slot, "time": float64(i.Time), "tick": float64(i.Tick), "seconds": i.Seconds, "version": float64(i.Version),
		"size": float64(i.Size), "meta": i.Meta, "previous": i.Previous, "problem": i.Problem,
	}
}

func (p *Plugin) setVersion(_ ecs.Entity, version int) error {
	if version < 0 || version > snapshot.MaxVersion {
		return fmt.Errorf("a version is from 0 to %d, not %d", snapshot.MaxVersion, version)
	}
	p.app.Snapshots.SetVersion(version)
	return nil
}

func (p *Plugin) rename(old, now string) error {
	component, field, isField := strings.Cut(old, ".")
	now = strings.TrimPrefix(now, component+".")
	switch {
	case component == "" || now == "" || isField && field == "" || strings.Contains(now, "."):
		return fmt.Errorf(`cannot rename %q to %q; write rename("Life", "Health") or rename("Health.points", "hp")`, old, now)
	case isField:
		p.app.Snapshots.RenameField(component, field, now)
	default:
		p.app.Snapshots.Rename(old, now)
	}
	return nil
}

func (p *Plugin) migrate(component string, migrate registry.Callable) {
	p.app.Registry.Migrate(component, func(old snapshot.Old) (map[string]any, error) {
		result, err := migrate.Call(old.Fields, float64(old.Version))
		values, ok := result.(map[string]any)
		if err == nil && !ok && result != nil {
			err = fmt.Errorf("the function must return an object of fields or nothing, not %v", result)
		}
		return values, err
	})
}
