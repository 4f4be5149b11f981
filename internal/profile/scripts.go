package profile

import (
	"fmt"
	"io"
)

// ScriptSystem says whether a script's system was compiled.
type ScriptSystem struct {
	Name     string `json:"name"`
	Compiled bool   `json:"compiled"`
	Place    string `json:"place"`
	Reason   string `json:"reason,omitempty"`
}

// PrintScriptSystems lists a game's script systems, if it has any.
func PrintScriptSystems(w io.Writer, list []ScriptSystem) {
	if len(list) == 0 {
		return
	}
	rows := [][]string{{"script system", "runs", "because"}}
	for _, s := range list {
		if s.Compiled {
			rows = append(rows, []string{s.Name, "compiled", ""})
		} else {
			rows = append(rows, []string{s.Name, "interpreted", s.Place + ": " + s.Reason})
		}
	}
	fmt.Fprintln(w)
	writeColumns(w, "lll", rows)
}
