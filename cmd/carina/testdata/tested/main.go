// A Go game whose tests pass, hang and end the process.
package main

import (
	"os"
	"time"

	"github.com/carina-engine/carina"
)

func main() {
	g := carina.New(carina.Config{})
	lives := g.Flags.Int("lives", 3, "")
	seen := len(g.Prefs.Keys()) > 0 // before Main
	g.Registry.Value("lives", "", func() int { return *lives }, nil)
	g.Registry.Value("seen", "", func() bool { return seen }, nil)
	g.Registry.Function("hang()", "", func() { time.Sleep(time.Hour) })
	g.Registry.Function("exit()", "", func() { os.Exit(7) })
	g.Main()
}
