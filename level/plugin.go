// Package level reads and writes scenes: trees of objects in *.scene.json files.
// A prefab is a scene that another one, or a game, makes instances of.
//
//	To                                     use
//	make an instance now                   Plugin.Instantiate, Plugin.InstantiateUnder
//	read ahead in the background           Plugin.Load, Plugin.Progress
//	replace the current scene              Plugin.Switch, Plugin.Current
//	write a tree                           Plugin.Save, Plugin.Encode
//
// Components are reached only through the registry, so a game's own are in scenes
// as soon as they are registered.
package level

import (
	"sync"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/editing"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/registry"
)

const (
	// Extension ends the name of every scene.
	Extension = ".scene.json"
	// CurrentPath is where [Plugin.Switch] puts a scene.
	CurrentPath = "/game/scene"
	// MaxObjects is the most objects in a scene, those of its prefabs included.
	MaxObjects = 1 << 20
)

// link is the component of an instance's root.
type link struct {
	Source asset.ID `carina:"-"`
	// Version identifies the files that it was made from, so that what has
	// changed in them since is not mistaken for overrides.
	Version uint64 `carina:"-"`
}

// slot stands in for the name and the class of an object that has no name.
type slot struct {
	Number int32
	Class  string
}

// kept holds, as a scene's text, what this game does not understand of an object.
// Its "order" names the components that were unknown or withheld as a whole.
type kept struct{ Text string }

// parts holds, as a scene's text, the children that an object's class gave it.
type parts struct{ Class, Text string }

// Plugin reads and writes scenes. Use it between ticks, or in systems that run
// alone.
type Plugin struct {
	app     *app.App
	r       *registry.Registry
	w       *ecs.World
	journal *journal.Journal
	editor  *editing.Hooks

	links ecs.Map[link]
	slots ecs.Map[slot]
	kept  ecs.Map[kept]
	parts ecs.Map[parts]

	library  *library
	versions map[uint64]*template // every one that an instance may be of
	made     int
	known    *catalog
	warned   map[string]bool

	leniency leniency
	refusals map[fileValue]error // the latest for each value that has been withheld
	keepers  *ecs.Query

	loader
	watched   map[asset.ID]*[]byte // as the asset cache last had them
	watchedAt uint64               // the cache's generation
	refused   map[asset.ID]bool    // their new text has not been taken
	instances *ecs.Query
	parsed    sync.Map // by the loads' goroutines: a file's hash to its root
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	p.app, p.r, p.w, p.journal = a, a.Registry, a.World, journal.Of(a.World)
	p.links, p.slots, p.kept, p.parts = ecs.NewMap[link](p.w), ecs.NewMap[slot](p.w), ecs.NewMap[kept](p.w), ecs.NewMap[parts](p.w)
	p.library, p.versions = p.newLibrary(nil), map[uint64]*template{}
	p.warned, p.watched = map[string]bool{}, map[asset.ID]*[]byte{}
	p.refused, p.instances = map[asset.ID]bool{}, ecs.NewQuery(p.w, ecs.With[link](), ecs.IncludeLocal())
	p.refusals, p.keepers = map[fileValue]error{}, ecs.NewQuery(p.w, ecs.With[kept](), ecs.IncludeLocal())
	p.editor = editing.Of(p.w)
	p.editor.Scenes = workshop{p}
	p.register()
	p.openLoader()
	p.openReloads()
	registryx.OnParts(p.r, func(e, fresh ecs.Entity) {
		class, was := p.r.ClassOf(e).Name, p.parts.Read(e)
		if was != nil {
			class = was.Class
		} else if p.links.Has(e) && e == fresh {
			return
		}
		a.Fail(p.noteParts(fresh, class))
		if now := p.parts.Read(fresh); now == nil {
			p.w.Remove(e, p.parts.ID())
		} else {
			p.parts.Set(e, *now)
		}
	})
	return nil
}

// warn logs a message unless one about the same subject was logged before.
func (p *Plugin) warn(at place, subject, message string) {
	if subject = at.file + "\n" + subject; !p.warned[subject] {
		p.warned[subject] = true
		p.app.Log.Warn(at.String() + ": " + message + " (it is kept, and saved again)")
	}
}
