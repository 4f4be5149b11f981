package nebula

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/carina-engine/carina/console"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/consolex"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/registry"
)

// maxForeignClasses bounds the classes that files can add, which are never removed.
const maxForeignClasses = 256

// foreign marks an object of a class that has no counterpart here.
type foreign struct {
	Class    string
	Commands [][]string // each a name and its arguments
	// Early counts the commands that came before the children. A sky's name its
	// children, so Nebula needs them to come after.
	Early int
}

var (
	// The console can create these. A scene can name any class, but at a prompt
	// an unknown one is more likely a slip.
	foreignClasses = []string{
		"nattachmentnode", "nblendshapeanimator", "nblendshapenode", "ncameranode", "ncharacter3node", "ncharacter3skinanimator",
		"nclippingcameranode", "nlodnode", "nmultilayerednode", "noverlookcameranode", "nreflectioncameranode", "nshadownode",
		"nshadowskinshapenode", "nskinanimator", "nskinshapenode", "nskynode", "nskystate", "nsubdivshapenode", "nswingshapenode",
		"nterrainnode", "ntextshapenode", "ntextureanimator",
	}
	identifier = regexp.MustCompile(`^[a-z][a-z0-9_]{0,63}$`)
	question   = regexp.MustCompile(`^(get|is|has)`)
)

func (p *Plugin) registerForeign() {
	consolex.UnknownClass(p.console, p.adopt)
	consolex.Intercept(p.console, p.keep)
	// A snapshot may come from a process that had met other classes.
	all := ecs.NewQuery1[foreign](p.app.World, ecs.ReadOnly[foreign]())
	p.app.Snapshots.OnRestore(func() {
		for _, f := range all.Each() {
			if _, err := p.app.Registry.Class(f.Class); err != nil {
				p.addForeignClass(f.Class)
			}
		}
	})
}

// adopt registers a class that is not known, and reports whether it did.
func (p *Plugin) adopt(name string) bool {
	name = strings.ToLower(name)
	if _, err := p.app.Registry.Class(name); err == nil || len(p.loads) == 0 && !slices.Contains(foreignClasses, name) {
		return false
	}
	added := p.addForeignClass(name)
	if added && len(p.loads) == 0 {
		p.warnf("%s", onlyKept(name))
	}
	return added
}

func (p *Plugin) addForeignClass(name string) bool {
	if !identifier.MatchString(name) || p.foreignClasses == maxForeignClasses {
		return false
	}
	base := p.transform.name
	if strings.HasSuffix(name, "animator") {
		base = p.transform.base.name
	}
	p.foreignClasses++
	p.app.Registry.AddClass(registry.Class{
		Name: name, Base: base, Doc: "A Nebula class that does nothing here. Its commands are kept for saving.",
		Init: func(e ecs.Entity) error {
			p.foreigns.Set(e, foreign{Class: name})
			if last := len(p.loads) - 1; last >= 0 && !slices.Contains(p.loads[last].foreign, name) {
				p.loads[last].foreign = append(p.loads[last].foreign, name)
			}
			return nil
		},
	})
	p.app.Registry.AliasClass(name, name)
	return true
}

func onlyKept(classes ...string) string {
	return fmt.Sprintf("objects of class %s do nothing here; their transforms count, and their other commands are kept for saving",
		strings.Join(classes, ", "))
}

// slipAmong suggests a class for the first name that Nebula does not have either.
func (p *Plugin) slipAmong(classes []string) string {
	known := slices.Clone(foreignClasses)
	for _, c := range p.classes {
		known = append(known, c.name)
	}
	for _, name := range classes {
		if !slices.Contains(known, name) {
			return ". Nebula has no class " + name + suggest.Hint(name, known)
		}
	}
	return ""
}

// keep takes the commands that a foreign object would otherwise refuse.
func (p *Plugin) keep(_ *console.Session, e ecs.Entity, command string, args []string) (string, bool, error) {
	if !p.foreigns.Has(e) {
		return "", false, nil
	}
	if !identifier.MatchString(command) || question.MatchString(command) || consolex.Accepts(p.console, e, command) {
		return "", false, nil
	}
	f := p.foreigns.Get(e)
	f.Commands = append(f.Commands, append([]string{command}, args...))
	for range p.app.World.Children(e) {
		return "", true, nil
	}
	f.Early = len(f.Commands)
	return "", true, nil
}

// className returns the name of e's own class, as a scene would have it.
func (p *Plugin) className(e ecs.Entity) string {
	switch name := p.app.Registry.ClassOf(e).Name; {
	case p.foreigns.Has(e):
		return p.foreigns.Read(e).Class
	case name == "Object" || registryx.IsImplicit(p.app.Registry, e):
		return "nroot"
	case name == envClass:
		return "nenv"
	default:
		return name
	}
}
