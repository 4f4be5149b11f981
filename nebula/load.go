package nebula

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/console"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/consolex"
	"github.com/carina-engine/carina/registry"
)

const (
	defaultParent = "/game"
	// maxWarnings is how many of a file's bad commands are reported one by one.
	maxWarnings = 100
)

// load is a scene that is being loaded.
type load struct {
	file    asset.ID
	foreign []string // the classes that it uses and that are only kept
}

// Load builds the text scene in a file under the absolute path parent, which is
// made if need be, and returns its root, which is named after the file.
//
// A bad command is a warning in the log, and loading goes on. After an error,
// such as for a binary file or a root whose name is taken, nothing of the scene
// is there.
func (p *Plugin) Load(file asset.ID, parent string) (ecs.Entity, error) {
	data, err := p.app.Assets.Read(file)
	if err != nil {
		return ecs.Entity{}, err
	}
	return p.build(p.console.NewSession(), file, data, parent)
}

// Run loads a scene under /game and returns its root. A file without a scene's
// header is run as a console script, up to its first error, and has no root.
func (p *Plugin) Run(file asset.ID) (root ecs.Entity, err error) {
	data, err := p.app.Assets.Read(file)
	if err != nil {
		return root, err
	}
	if _, err := rootClass(data); errors.Is(err, errNoHeader) {
		_, err = p.console.Run(file)
		return root, err
	}
	return p.build(p.console.NewSession(), file, data, defaultParent)
}

// loader is asked by the console's "get".
func (p *Plugin) loader(s *console.Session, file asset.ID, data []byte) (string, bool, error) {
	if _, err := rootClass(data); errors.Is(err, errNoHeader) {
		return "", false, nil
	}
	r := p.app.Registry
	root, err := p.build(s, file, data, r.Path(s.Cursor().Current()))
	return r.Path(root), true, err
}

func (p *Plugin) build(s *console.Session, file asset.ID, data []byte, parent string) (ecs.Entity, error) {
	name := p.app.Assets.Describe(file)
	l := &load{file: file}
	if resolved, err := p.app.Assets.Resolve(file); err == nil {
		l.file = resolved
	}
	if slices.ContainsFunc(p.loads, func(outer *load) bool { return outer.file == l.file }) {
		return ecs.Entity{}, fmt.Errorf("%s: the scene loads itself", name)
	}
	p.loads = append(p.loads, l)
	defer func() { p.loads = p.loads[:len(p.loads)-1] }()

	root, first, err := p.makeRoot(data, parent, rootName(file))
	if err != nil {
		return ecs.Entity{}, fmt.Errorf("%s: %w", name, err)
	}
	bad := 0
	lines := sync.OnceValue(func() []string { return strings.Split(string(data), "\n") })
	err = consolex.SourceScene(s, root, name, data, func(line int, err error) {
		if line >= 1 && line <= len(lines()) {
			if path := p.standIn(s.Cursor(), lines()[line-1]); path != "" {
				err = fmt.Errorf("%w (an ntransformnode at %s stands in for it)", err, path)
			}
		}
		if bad++; bad <= maxWarnings {
			p.warnf("%s:%d: %v", name, line, err)
		}
	})
	if err == nil && !p.app.World.Alive(root) {
		err = fmt.Errorf("%s: the scene deletes its own root", name)
	}
	if err != nil {
		p.app.World.Destroy(first)
		return ecs.Entity{}, err
	}
	if bad > maxWarnings {
		p.warnf("%s: %d more commands are bad", name, bad-maxWarnings)
	}
	if len(l.foreign) > 0 {
		p.warnf("%s: %s%s", name, onlyKept(l.foreign...), p.slipAmong(l.foreign))
	}
	return root, nil
}

var selChild = regexp.MustCompile(`^\s*sel\s+"?([^\s"/$\[{;]+)"?\s*$`)

// standIn answers a failed "sel CHILD" by making and selecting that child, and
// returns its path. Otherwise the child's commands would change its parent, and
// its "sel .." would put the rest of the scene a level too high.
func (p *Plugin) standIn(cursor *registry.Cursor, failed string) string {
	match := selChild.FindStringSubmatch(failed)
	if match == nil || match[1] == ".." {
		return ""
	}
	at, err := cursor.Absolute(registry.SafeName(match[1]))
	if err != nil {
		return ""
	}
	e, err := p.app.Registry.Create(p.transform.name, at, nil)
	if err != nil {
		return ""
	}
	cursor.MoveTo(e)
	return at
}

// makeRoot also returns the first object that it made: the root, or a parent.
func (p *Plugin) makeRoot(data []byte, parent, name string) (root, first ecs.Entity, err error) {
	r := p.app.Registry
	className, err := rootClass(data)
	if err != nil {
		return root, first, err
	}
	if !strings.HasPrefix(parent, "/") {
		return root, first, fmt.Errorf("the parent's path %q must start with a slash", parent)
	}
	at := path.Join(parent, name)
	if _, taken := r.Lookup(at); taken {
		return root, first, fmt.Errorf("%s is there already; delete or rename it, or load under another parent", at)
	}
	top := at
	for _, ok := r.Lookup(path.Dir(top)); !ok; _, ok = r.Lookup(path.Dir(top)) {
		top = path.Dir(top)
	}
	class, err := r.Class(className)
	if err != nil && p.adopt(className) {
		class, err = r.Class(className)
	}
	if err == nil {
		root, err = r.Create(class.Name, at, nil)
	}
	first, _ = r.Lookup(top)
	return root, first, err
}

func rootName(file asset.ID) string {
	name := string(file)[strings.LastIndexAny(string(file), `:/\`)+1:]
	return registry.SafeName(strings.TrimSuffix(name, path.Ext(name)))
}

// subtree lists e and all under it, depth first.
func (p *Plugin) subtree(e ecs.Entity) (all []ecs.Entity) {
	for stack := []ecs.Entity{e}; len(stack) > 0; {
		last := len(stack) - 1
		all = append(all, stack[last])
		stack = slices.AppendSeq(stack[:last], p.app.World.Children(stack[last]))
		slices.Reverse(stack[last:])
	}
	return all
}
