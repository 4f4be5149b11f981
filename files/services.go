package files

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/registry"
)

// The components of /sys/servers/file2 and /sys/servers/resource.
type (
	fileServer     struct{}
	resourceServer struct{}
)

func (p *Plugin) registerFiles(r *registry.Registry) {
	assets := p.app.Assets
	registry.ServiceAs(r, "file2", "FileServer", fileServer{}).Doc("The assigns, which say where files are.").
		Method("setAssign(name, folder)", `Makes an assign stand for a folder or zip pack among the game's files, such as "textures:winter". `+
			"Typed at the console, it may be any folder.",
			func(_ ecs.Entity, name string, folder asset.ID) error { return p.setAssign(name, folder) }).
		Method("getAssign(name)", "Returns what an assign stands for; for an unknown one, nothing and a warning.",
			func(_ ecs.Entity, name string) string {
				return p.journal.Text("file.assign:", name, p.getAssign(strings.TrimSuffix(name, ":")))
			}).
		Method("manglePath(file)", "Returns the path that a name stands for; for an unknown assign, nothing and a warning.",
			func(_ ecs.Entity, id asset.ID) string {
				if filepath.IsAbs(string(id)) {
					return string(id)
				}
				at, err := assets.Path(id)
				if err != nil {
					p.app.Log.Warn(err.Error())
				}
				return p.journal.Text("file.path:", string(id), filepath.ToSlash(at))
			}).
		Method("exists(file)", "Whether a name leads to a file or a folder.",
			func(_ ecs.Entity, id asset.ID) bool { return p.exists(id) }).
		Method("list(folder)", "Returns the sorted names in a folder or zip pack. Those of folders end in a slash.",
			func(_ ecs.Entity, id asset.ID) ([]string, error) { return p.list(id) }).
		Property("assigns", "The assigns' names, in alphabetical order.",
			func(ecs.Entity) []string { return slices.Sorted(maps.Keys(assets.Assigns())) }, nil)
	r.AliasClass("FileServer", "nFileServer2", "nNpkFileServer")
}

// setAssign is for scripts, so it only gives names to what they can reach already.
func (p *Plugin) setAssign(name string, folder asset.ID) error {
	name = strings.TrimSuffix(name, ":")
	if slices.Contains([]string{"home", "bin", "user", "temp"}, name) {
		return fmt.Errorf("only the user can move %q, with --assign or at the console", name+":")
	}
	if _, err := p.app.Assets.Path(folder); err != nil {
		return err
	}
	// Path has just followed this chain to its end.
	assigns := p.app.Assets.Assigns()
	for next, steps := string(folder), 0; steps < len(assigns); steps++ {
		through, _, _ := strings.Cut(next, ":")
		if through != next && strings.EqualFold(through, name) {
			return fmt.Errorf("%q would lead back to itself through %s", name+":", folder)
		}
		next = assigns[through]
	}
	return p.app.Assets.AssignAlias(name, folder)
}

func (p *Plugin) getAssign(name string) string {
	assigns := p.app.Assets.Assigns()
	folder, ok := assigns[name]
	if !ok {
		p.app.Log.Warn(fmt.Sprintf("there is no assign %q%s", name, suggest.Hint(name, slices.Sorted(maps.Keys(assigns)))))
	}
	if folder = filepath.ToSlash(folder); folder == "" || strings.HasSuffix(folder, ":") || strings.HasSuffix(folder, "/") {
		return folder
	}
	return folder + "/"
}

func (p *Plugin) registerResources(r *registry.Registry) {
	assets := p.app.Assets
	registry.ServiceAs(r, "resource", "ResourceServer", resourceServer{}).Doc("The cache of models, textures and sounds.").
		Method("preload(...files)", "Loads files, and those in folders, in the background.",
			func(_ ecs.Entity, ids ...asset.ID) error { return p.Preload(nil, ids...) }).
		Method("finish()", "Waits until nothing is loading.", func(ecs.Entity) { p.Finish() }).
		Property("loading", "Whether files are being preloaded.", func(ecs.Entity) bool { return p.Loading() }, nil).
		Property("progress", "The share of those files that is done, from 0 to 1.", func(ecs.Entity) float64 { return p.Progress() }, nil).
		Signal("loaded()", "All files that were to be preloaded are done.").
		Method("unload()", "Frees the assets that no component names, and their copies on the GPU.", func(ecs.Entity) { assets.Unload() }).
		Method("reload()", "Loads again the assets whose files have changed; the next frame shows them.", func(ecs.Entity) { assets.Refresh() }).
		Property("hotReload", "Whether a run in real time reloads changed files by itself.",
			func(ecs.Entity) bool { return p.hotReload }, func(_ ecs.Entity, on bool) { p.SetHotReload(on) }).
		Property("files", "The files of the cached assets, in alphabetical order.", func(ecs.Entity) []asset.ID { return assets.Loaded() }, nil)
	r.AliasClass("ResourceServer", "nResourceServer")
	p.resource, _ = r.Lookup("/sys/servers/resource")

	r.Function("preload(files, done?)", "Loads a list of files and folders in the background. At the start of the first tick after that it "+
		"settles its promise. With done, it calls that instead of rejecting, with an error's text if any failed.", p.preloadForScript)
}

func (p *Plugin) preloadForScript(ids []asset.ID, done registry.Callable) (*registry.Future[struct{}], error) {
	future := &registry.Future[struct{}]{}
	return future, p.Preload(func(failure error) {
		if done != nil {
			var args []any
			if failure != nil {
				args = []any{failure.Error()}
			}
			p.app.Fail(registry.Notify(done, args...))
			failure = nil
		}
		future.Settle(struct{}{}, failure)
	}, ids...)
}
