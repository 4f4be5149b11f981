package replay_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/systems"
)

// A tick may ask the outside anything, as long as it does so through Sample.
func Example() {
	file := filepath.Join(os.TempDir(), fmt.Sprintf("example-%d.replay", os.Getpid()))
	defer os.Remove(file)
	run := func(flags ...string) (started string) {
		g := carina.New(carina.Config{Mode: carina.Headless})
		g.OnTick("clock", func(systems.Tick) {
			now, _ := g.Replay.Sample("now", time.Now().MarshalText)
			started = string(now)
		})
		if g.Execute(flags, os.Stdout, os.Stderr) != 0 {
			log.Print("the run failed")
		}
		return started
	}
	recorded := run("--record", file, "--frames", "1")
	fmt.Println(run("--replay", file) == recorded)
	// Output: true
}
