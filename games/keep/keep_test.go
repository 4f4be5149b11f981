package main

import (
	"strings"
	"testing"

	"github.com/carina-engine/carina/geom"
)

func (p pilot) expect(what string, got, want any) {
	if p.t.Helper(); got != want {
		p.t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func (p pilot) expectAFreshGame() {
	p.t.Helper()
	p.await("hud")
	q := p.quest()
	p.expect("phase, embers, coins and hit points", [4]int{int(q.Phase), q.Embers, q.Coins, int(p.hero().HP)}, [4]int{int(Playing), 0, 0, 100})
	p.expect("the hero is on the shore", p.away(geom.V3(0, 0, 31)) < 0.1, true)
}

// restart quits, and opens the game anew with the player's files.
func (p pilot) restart() pilot { return board(p.t, p.Restart(newGame())) }

func TestTheGameCanBeWonAndPlayedAgain(t *testing.T) {
	p := open(t)
	p.tap("enter")
	p.expectAFreshGame()

	p.travel(-17.2, 3.6, -0.5)
	p.expect("embers after the rampart", p.quest().Embers, 1)

	p.travel(12.8, 0, -13.4)
	p.leap(geom.V3(14.2, 1.1, -14.2), geom.V3(15.6, 2.2, -15.2), geom.V3(16.6, 2.2, -14.8))
	p.expect("embers after the crates", p.quest().Embers, 2)
	p.leap(geom.V3(17.5, 0, -12))
	p.expect("the gate is open", p.Get(root+"/portcullis", "open"), false)

	stones := []geom.Vec3{{X: 24, Z: -8}, {X: 27.6, Z: -8}, {X: 31.2, Z: -6.8}, {X: 34.8, Z: -8}, {X: 38.5, Z: -8}}
	p.travel(24, 0, -8)
	p.leap(stones[1:]...)
	p.travel(43, 0, -7)
	p.expect("embers after the eyot", p.quest().Embers, 3)
	p.travel(38.5, 0, -8)
	p.leap(stones[3], stones[2], stones[1], stones[0])

	p.travel(0, 3.6, -19)
	p.Until(8, func() bool { return p.Get("/sys/servers/audio", "music") == "sounds:warden.flac" })
	p.travel(0, 4.2, -29.5)
	p.expect("the phase", p.quest().Phase, Won)
	p.await("ending")
	p.expect("the headline", p.Get("/gui/ending/title", "text"), "The beacon burns")
	t.Logf("won with %+v and %v hit points", p.quest(), p.hero().HP)

	p.tap("enter")
	p.expectAFreshGame()
}

func TestAHeroWhoDoesNotFightIsChasedAndFalls(t *testing.T) {
	p := open(t)
	p.tap("pad:a")
	p.Press("move.up")
	p.Until(10, func() bool { return p.Get(root+"/guards/sentry/body", "engaged") == true })
	p.Release()
	p.Until(30, func() bool { return p.quest().Phase == Lost })
	p.await("ending")
	p.expect("the hero's state", p.Get(hero, "state"), "Fall")
	p.expect("the headline", p.Get("/gui/ending/title", "text"), "You have fallen")
	p.expect("there is a save to continue", p.showing("ending/continue"), false)

	p.tap("pad:down", "pad:a")
	p.await("title")
	p.tap("pad:a")
	p.expectAFreshGame()
}

func TestTheLakeHurtsAndGivesTheHeroBack(t *testing.T) {
	p := open(t, "--set", "title=false")
	p.Press("move.left")
	p.Until(6, func() bool { return p.hero().HP < 100 })
	p.Release()
	p.Seconds(1)
	p.expect("hit points", p.hero().HP, float32(90))
	p.expect("the hero is ashore", p.Position(hero).Distance(p.Position(root+"/landings/shore")) < 1, true)
}

func TestASavedGameIsContinuedInANewRun(t *testing.T) {
	p := open(t)
	p.expect("there is a save to continue", p.showing("title/continue"), false)
	p.click("title/new")
	p.travel(0, 0, 7)
	p.Seconds(2)
	p.tap("escape")
	saved, place, hp := p.quest(), p.Position(hero), p.hero().HP
	p.Seconds(1)
	p.expect("the quest in a pause", p.quest(), saved)
	p.click("pause/save")
	p.Until(5, func() bool { return p.Get("/gui/hud/notice", "text") == "Game saved" })

	p = p.restart()
	p.click("title/continue")
	p.await("hud")
	q := p.quest()
	p.expect("coins", q.Coins >= 3 && q.Coins == saved.Coins, true)
	p.expect("the clock goes on", q.Phase == Playing && q.Seconds >= saved.Seconds && q.Seconds < saved.Seconds+0.5, true)
	p.expect("hit points", p.hero().HP, hp)
	p.expect("the hero is where he was", p.Position(hero).Distance(place) < 0.01, true)
	_, err := p.Registry.Find(root + "/guards/sentry/body")
	p.expect("the sentry stays gone", err != nil, true)
	p.travel(-17.2, 3.6, -0.5)
	p.expect("embers", p.quest().Embers, 1)
}

func TestOptionsAndControlsAreRemembered(t *testing.T) {
	jumps := func(p pilot, control string) bool {
		p.tap(control)
		p.Ticks(10)
		defer p.Seconds(1)
		return p.Position(hero).Y > 0.5
	}
	p := open(t, "--set", "title=false")
	p.tap("pad:start", "pad:down", "pad:down", "pad:a")
	p.await("options")
	p.tap("left", "left") // the volume, from 80 to 70
	p.click("options/pages/general/quality/low")
	p.click("options/pages/controls/Jump_keyboard")
	p.tap("k") // which was the roll's
	p.Ticks(1)
	p.expect("the key's label", p.Get("/gui/options/pages/controls/Jump_keyboard", "text"), "K")
	p.click("options/pages/controls/Jump_pad")
	p.tap("pad:y")
	p.tap("escape", "escape")
	p.expect("the help names the key", strings.Contains(p.Get("/gui/hud/help", "text").(string), "K: jump"), true)

	for run := range 2 {
		if run > 0 {
			p = p.restart()
			p.tap("enter")
		}
		for control, want := range map[string]bool{"k": true, "pad:y": true, "space": false, "pad:a": false} {
			p.expect(control+" jumps", jumps(p, control), want)
		}
		p.expect("the hero has not rolled", p.away(geom.V3(0, 0, 31)) < 0.1, true)
		p.expect("the volume", p.Audio.MasterVolume(), float32(0.49))
		p.expect("the render path", p.Get("/sys/servers/gfx", "renderPath"), "renderpath:low.xml")
	}
}
