package nebula

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/console"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/wholefile"
)

// Save writes what [Plugin.Encode] returns to a file under "user:".
func (p *Plugin) Save(e ecs.Entity, file asset.ID) error {
	if !strings.HasPrefix(string(file), "user:") {
		return fmt.Errorf(`cannot write %s: a game saves only under "user:", as in "user:%s.n2"`, file, rootName(file))
	}
	data, err := p.Encode(e)
	if err != nil {
		return err
	}
	return p.app.Assets.Write(file, data)
}

func (p *Plugin) registerSaving() {
	p.app.Registry.Function("nebula.save(node, file)", "Writes a node and its subtree as a text .n2 scene, to a file under user:.", p.Save)
	p.console.AddObjectCommand("saveas", "FILE", "Writes the object and its subtree as a text .n2 scene.",
		func(s *console.Session, e ecs.Entity, args []string) (string, error) {
			if args[0] == "" {
				return "", errors.New("no file is named")
			}
			return p.saveAs(s, e, args[0])
		})
	p.console.AddObjectCommand("save", "", "Is saveas with the object's name and .n2.",
		func(s *console.Session, e ecs.Entity, _ []string) (string, error) {
			if p.app.Registry.Name(e) == "" {
				return "", errors.New("the object has no name; use saveas FILE")
			}
			return p.saveAs(s, e, "./"+p.app.Registry.Name(e)+".n2")
		})
}

func (p *Plugin) saveAs(s *console.Session, e ecs.Entity, file string) (string, error) {
	var err error
	if s.Trusted() && !strings.HasPrefix(file, "user:") {
		err = p.saveAnywhere(e, file)
	} else {
		err = p.Save(e, asset.ID(file))
	}
	if err != nil {
		return "", err
	}
	return "true", nil
}

// saveAnywhere takes a path on disk, or a name that "get" would take.
func (p *Plugin) saveAnywhere(e ecs.Entity, file string) (err error) {
	if !filepath.IsAbs(file) {
		if file, err = p.diskPath(file); err != nil {
			return err
		}
	}
	data, err := p.Encode(e)
	if err != nil {
		return err
	}
	if err := wholefile.Replace(file, data); err != nil {
		return fmt.Errorf("cannot write %s: %w", file, err)
	}
	return nil
}

// diskPath lets ".." lead out of an assign's folder, which is the user's to decide.
func (p *Plugin) diskPath(file string) (string, error) {
	assign, rest, ok := strings.Cut(file, ":")
	if !ok || strings.Contains(assign, "/") {
		assign, rest = "home", file
	}
	dir, err := p.app.Assets.Path(asset.ID(assign + ":"))
	return filepath.Join(dir, filepath.FromSlash(rest)), err
}
