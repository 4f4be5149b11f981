package ui

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/carina-engine/carina/internal/format/cegui"
)

// maxSettings is how many properties, user strings and events a layout may set, with its imports.
const maxSettings = 10 * MaxWidgets

// An Importer returns the layout that a LayoutImport element names.
type Importer func(element *cegui.Window) (*cegui.Layout, error)

// survey follows a layout's imports and counts what it would make, before anything
// is made. It reads each file once, however often that is imported.
type survey struct {
	importer Importer
	imports  map[*cegui.Window]*cegui.Layout
	done     map[string]surveyed // by file
	chain    []string            // the files that are being read
	warnings []string
}

type surveyed struct {
	layout *cegui.Layout
	amount
}

type amount struct{ windows, settings int }

func (s *survey) file(layout *cegui.Layout) (result surveyed, err error) {
	root := layout.Root
	if root == nil || root.Kind == cegui.Auto {
		return result, errors.New("the layout has no window")
	}
	if result, ok := s.done[root.File]; ok {
		return result, nil
	}
	s.warnings, s.chain = append(s.warnings, layout.Warnings...), append(s.chain, root.File)
	result.layout = layout
	err = s.add(root, &result.amount)
	s.done[root.File], s.chain = result, s.chain[:len(s.chain)-1]
	return result, err
}

func (s *survey) add(e *cegui.Window, sum *amount) error {
	own := amount{1, len(e.Properties) + len(e.UserStrings) + len(e.Events)}
	if e.Kind == cegui.Import {
		file, err := s.imported(e)
		if err != nil {
			return err
		}
		s.imports[e], own = file.layout, file.amount
	}
	if sum.windows += own.windows; sum.windows > MaxWidgets {
		return fmt.Errorf("%s: the layout has more than %d windows", e.Where(), MaxWidgets)
	}
	if sum.settings += own.settings; sum.settings > maxSettings {
		return fmt.Errorf("%s: the layout sets more than %d properties", e.Where(), maxSettings)
	}
	for _, child := range e.Children {
		if err := s.add(child, sum); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) imported(e *cegui.Window) (none surveyed, err error) {
	if s.importer == nil {
		return none, fmt.Errorf("%s: %s cannot be imported by a layout that is not a file", e.Where(), e.Filename)
	}
	layout, err := s.importer(e)
	switch {
	case err != nil && strings.HasPrefix(err.Error(), e.Where()):
		return none, err
	case err != nil:
		return none, fmt.Errorf("%s: %w", e.Where(), err)
	case layout.Root != nil && slices.Contains(s.chain, layout.Root.File):
		return none, fmt.Errorf("%s: layouts import each other in a cycle: %s -> %s", e.Where(), strings.Join(s.chain, " -> "), layout.Root.File)
	case len(s.chain) >= cegui.MaxNesting:
		return none, fmt.Errorf("%s: imports nest more than %d deep", e.Where(), cegui.MaxNesting)
	}
	return s.file(layout)
}
