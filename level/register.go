package level

import (
	"fmt"
	"maps"
	"slices"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/level/internal/scenefile"
	"github.com/carina-engine/carina/registry"
)

type service struct{}

func (p *Plugin) register() {
	base := defaultClass
	if _, err := p.r.Class(base); err != nil {
		base = "Object"
	}
	registry.ComponentAs[link](p.r, linkName).
		Doc("Makes the object the root of an instance of a scene. Removing it leaves plain objects.").
		Property("source", "The *.scene.json file. Setting it changes the object and all below it to that scene's, and keeps the overrides.",
			p.Source, p.setSource).
		Class(base)

	registry.ServiceAs(p.r, "level", "LevelServer", service{}).Doc("Scenes and prefabs.").
		Method("instantiate(source, path?, properties?)",
			"Makes the objects of a scene now, and returns its root. Without a path that has no name. properties are the root's, as for create.",
			p.instantiateWith).
		Method("load(source)", "Reads a scene, its prefabs and their assets in the background, so that instantiating it will not wait.",
			func(_ ecs.Entity, source asset.ID) *registry.Future[struct{}] { return p.Load(source) }).
		Method("switch(source)", "Loads a scene, and then puts it at /game/scene in place of the current one, which stays if that fails.",
			func(_ ecs.Entity, source asset.ID) *registry.Future[ecs.Entity] { return p.Switch(source) }).
		Method("save(root, file)", `Writes an object and all below it to a *.scene.json file in "user:" or "temp:".`,
			func(_, root ecs.Entity, to asset.ID) error {
				if !isPlayers(to) {
					return fmt.Errorf(`%s: only files in the folders of "user:" and "temp:" can be written`, to)
				}
				return p.Save(root, to)
			}).
		Method("text(root)", "Returns what save would write.", func(_, root ecs.Entity) (string, error) {
			text, err := p.Encode(root)
			return string(text), err
		}).
		Property("current", "The root of the current scene, or null.", func(ecs.Entity) ecs.Entity { return p.Current() }, nil).
		Property("progress", "How much of the present load is done, from 0 to 1; 1 when nothing is loading.",
			func(ecs.Entity) float64 { return p.Progress() }, nil).
		Simulated("instantiate").
		Module("scenes")
}

func (p *Plugin) setSource(e ecs.Entity, source asset.ID) error {
	if source == p.Source(e) {
		return nil
	}
	return p.become(e, source)
}

func (p *Plugin) instantiateWith(_ ecs.Entity, source asset.ID, path string, properties any) (ecs.Entity, error) {
	if properties == nil {
		return p.Instantiate(source, path)
	}
	given, ok := properties.(map[string]any)
	if !ok {
		return ecs.Entity{}, fmt.Errorf("the properties of %s must be an object", source)
	}
	n := &scenefile.Node{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		n.Entries = append(n.Entries, scenefile.Entry{Key: name, Value: given[name]})
	}
	return p.instantiate(source, path, func(root *object) (*object, error) {
		r := resolver{library: p.library, file: "the properties of " + string(source)}
		o, err := r.apply(root, n)
		if err == nil {
			err = p.check(o)
		}
		if err != nil {
			return nil, err
		}
		// Unlike a file, a call cannot come from a later release.
		for _, k := range slices.SortedFunc(maps.Keys(o.plan.unknown), key.compare) {
			if s := o.settings[k]; s.layer == o.layer {
				return nil, s.at.errorf("%s", p.whyUnknown(o, k))
			}
		}
		return o, nil
	})
}
