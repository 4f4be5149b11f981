package replay

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/console"
	"github.com/carina-engine/carina/internal/tcl"
)

const mostMegabytes = 1 << 16

func (p *Plugin) register() {
	r := p.app.Registry
	r.Function("replay.record(file)", `Writes the run, from its very start and as it goes on, to a file such as "user:bug.replay".`, p.recordAsset)
	r.Function("replay.stop()", "Ends the recording, if there is one.", p.Stop)
	r.Function("replay.keep(megabytes)", "Keeps that much history for rewinding from now on; 0 keeps none.", func(megabytes float64) error {
		if !(megabytes >= 0 && megabytes <= mostMegabytes) {
			return fmt.Errorf("the megabytes must be from 0 to %d, not %v", mostMegabytes, megabytes)
		}
		p.KeepHistory(int(megabytes * (1 << 20)))
		return nil
	})
	r.Function("replay.rewind(ticks)", "Takes the game back by some ticks, before the next one runs. It needs replay.keep.", p.Rewind)
	r.Function("replay.step(ticks)", "Pauses the game, and runs some ticks in the next frame.", p.Step)
	r.Function("replay.pause()", "Stops the ticks, also those of a replay.", func() { p.SetPaused(true) })
	r.Function("replay.resume()", "Lets the ticks go on.", func() { p.SetPaused(false) })
	r.Function("replay.speed(factor)", "Shows a replay faster or slower than it was played.", func(factor float64) error {
		if !(factor >= 0.01 && factor <= 100) {
			return fmt.Errorf("the factor must be from 0.01 to 100, not %v", factor)
		}
		if p.player != nil && !p.journal.Simulating() {
			p.player.speed = factor
		}
		return nil
	})
	if c, err := app.Find[*console.Plugin](p.app); err == nil {
		p.addCommands(c)
	}
}

func (p *Plugin) addCommands(c *console.Plugin) {
	for name, doc := range map[string]string{"pause": "Stops the ticks, also those of a replay.", "resume": "Lets the ticks go on."} {
		c.AddCommand(name, "", doc, func(*console.Session, []string) (string, error) {
			p.SetPaused(name == "pause")
			return "", nil
		})
	}
	add := func(name, doc string, move func(int) error) {
		c.AddCommand(name, "[TICKS]", doc, func(s *console.Session, args []string) (string, error) {
			word := cmp.Or(strings.Join(args, ""), "1")
			ticks, err := strconv.Atoi(word)
			if err != nil {
				return "", fmt.Errorf("expected a number of ticks, got %s; usage: %s [TICKS]", tcl.Brief(word), name)
			}
			if err = move(ticks); err != nil || p.player != nil && p.journal.Simulating() {
				return "", err
			}
			return s.Wait(p.arrival())
		})
	}
	add("advance", "Pauses the game, runs some ticks, and returns the last one's number.", p.Step)
	add("rewind", "Takes the game back by some ticks, and returns the number of the tick that it is at.", p.Rewind)
}

// recordAsset is for scripts, which write only where the asset server lets them.
func (p *Plugin) recordAsset(id asset.ID) error {
	return p.decide("record", func() error {
		if err := p.mayRecord(); err != nil {
			return err
		}
		if err := p.app.Assets.Write(id, nil); err != nil {
			return err
		}
		path, err := p.app.Assets.Path(id)
		if err != nil {
			return err
		}
		return p.record(path)
	})
}
