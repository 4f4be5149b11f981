package inspector

import (
	"cmp"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/editor/internal/shell"
)

// newFile is a file's name, which is typed, chosen, or dropped from the assets.
func newFile(l *line, sp spec) control {
	s := l.sheet.shell
	choose := func(file asset.ID) { l.edit(to(string(file))) }
	box := newEntry(l, l.cell, "value", func(text string) { choose(asset.ID(strings.TrimSpace(text))) })
	box.hint = "None"
	l.button("folder", "Choose a file", func() { s.ChooseFile(inWords(sp.name), sp.extensions, choose) })
	if !l.readOnly {
		s.AcceptFiles(l.cell, func(file asset.ID) bool { return hasExtension(file, sp.extensions) }, choose)
	}
	return func(values []any) {
		box.show(values, as[string])
		box.SetTooltip(box.text)
	}
}

func hasExtension(file asset.ID, extensions []string) bool {
	name := strings.ToLower(string(file))
	return len(extensions) == 0 || slices.ContainsFunc(extensions, func(end string) bool { return strings.HasSuffix(name, end) })
}

// newPath is the path of an object, which need not be there.
func newPath(l *line, sp spec) control {
	box := newEntry(l, l.cell, "value", func(text string) { l.edit(to(text)) })
	box.hint = "None"
	r := l.sheet.core.Registry
	l.button("link", "Choose an object", func() {
		l.sheet.chooseObject(inWords(sp.name), true, func(e ecs.Entity) { l.edit(to(r.Path(e))) })
	})
	return func(values []any) { box.show(values, as[string]) }
}

// newObject is a reference, which shows as a path from the scene's root.
func newObject(l *line, sp spec) control {
	c := l.sheet.core
	choose := func(e ecs.Entity) {
		if e.IsZero() {
			l.edit(to(nil))
		} else {
			l.edit(to(e))
		}
	}
	box := newEntry(l, l.cell, "value", func(path string) {
		if strings.TrimSpace(path) == "" {
			choose(ecs.Entity{})
		} else if e, err := c.Registry.FindFrom(c.Root(), path); err != nil {
			l.refuse(err)
		} else {
			choose(e)
		}
	})
	box.hint = "None"
	l.button("link", "Choose an object", func() { l.sheet.chooseObject(inWords(sp.name), false, choose) })
	return func(values []any) {
		box.show(values, func(v any) string {
			switch e := as[ecs.Entity](v); {
			case e.IsZero():
				return ""
			case !c.World.Alive(e):
				return "(destroyed)"
			case c.InScene(e) && c.Registry.Path(e) != "":
				return c.Registry.RelativePath(c.Root(), e)
			default:
				return c.Registry.Describe(e)
			}
		})
		box.SetTooltip(box.text)
	}
}

// mostChoices bounds the objects that a picker lists. The path of any other can be typed.
const mostChoices = 10_000

// chooseObject offers nothing, as the zero Entity, and the simulated objects, level by level.
func (s *Sheet) chooseObject(title string, named bool, chosen func(ecs.Entity)) {
	w, r := s.core.World, s.core.Registry
	objects, choices := []ecs.Entity{r.Root()}, []shell.Choice{{Text: "None", Icon: look.Icon("clear")}}
	for i := 0; i < len(objects) && len(objects) <= mostChoices; i++ {
		var place string
		for e := range w.Children(objects[i]) {
			if name := r.Name(e); !e.IsLocal() && (name != "" || !named) && len(objects) <= mostChoices {
				if place == "" {
					place = r.Describe(objects[i])
				}
				objects = append(objects, e)
				choices = append(choices, shell.Choice{Text: cmp.Or(name, "("+r.ClassOf(e).Name+")"), Detail: place, Icon: look.ObjectIcon(r, e)})
			}
		}
	}
	objects[0] = ecs.Entity{}
	s.shell.Choose(title, choices, func(i int) { chosen(objects[i]) })
}
