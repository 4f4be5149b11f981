package cegui

import (
	"fmt"
	"slices"
	"strings"
)

// CheckInheritance refuses looks that inherit from each other in a cycle, or through
// more than [MaxNesting] others. A later look replaces an earlier one of its name.
func CheckInheritance(files []*LookFile) error {
	looks := map[string]*Look{}
	for _, file := range files {
		for _, look := range file.Looks {
			looks[look.Name] = look
		}
	}
	depths := map[*Look]int{}
	var line []*Look
	for _, file := range files {
		for _, first := range file.Looks {
			look := looks[first.Name]
			for line = line[:0]; look != nil && depths[look] == 0 && len(line) <= MaxNesting; look = looks[look.Inherits] {
				if at := slices.Index(line, look); at >= 0 {
					return cycle(line[at:])
				}
				line = append(line, look)
			}
			depth := depths[look]
			if depth+len(line) > MaxNesting {
				return fmt.Errorf("%s: the look %q inherits through more than %d others", line[0].Where(), first.Name, MaxNesting)
			}
			for i, heir := range line {
				depths[heir] = depth + len(line) - i
			}
		}
	}
	return nil
}

func cycle(looks []*Look) error {
	var names []string
	for _, look := range looks {
		names = append(names, look.Name)
	}
	return fmt.Errorf("%s: looks inherit from each other in a cycle: %s -> %s", looks[0].Where(), strings.Join(names, " -> "), names[0])
}
