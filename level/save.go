package level

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/wholefile"
	"github.com/carina-engine/carina/level/internal/scenefile"
)

// Encode returns the text of a scene that holds e and all below it. Instances of
// prefabs below e are written as their source and overrides. If e is itself the
// root of an instance, the text is a new version of its source. A tree that is
// too deep to be loaded again is refused.
func (p *Plugin) Encode(e ecs.Entity) ([]byte, error) {
	_, text, err := p.describe(e)
	if err != nil {
		return nil, fmt.Errorf("cannot write %s as a scene: %w", p.r.Describe(e), err)
	}
	return text, nil
}

func (p *Plugin) describe(e ecs.Entity) (*capture, []byte, error) {
	if !p.w.Alive(e) {
		return nil, nil, errors.New("there is no such object")
	}
	p.sync()
	base, name := p.blank(p.classOf(e)), ""
	if p.Source(e) != "" {
		t, err := p.templateOf(*p.links.Read(e))
		if err != nil {
			return nil, nil, err
		}
		if base, name = t.inherits, t.root.Name; base == nil {
			base = p.blank(t.instance.class)
		}
	}
	c, n := p.newCapture(e), &scenefile.Node{Name: name, Prefab: string(base.link.Source)}
	if n.Prefab == "" {
		n.Class = base.class
	}
	text, err := c.text(base, n)
	return c, text, err
}

// Save writes what [Plugin.Encode] returns to a file in any folder on disk, whole
// or not at all, and brings the file's instances up to date. It leaves the file
// alone if that says the same already, and refuses what could not be loaded again.
func (p *Plugin) Save(e ecs.Entity, to asset.ID) error {
	return p.save(e, to, p.sameFile(p.Source(e), to))
}

// SavePrefab is [Plugin.Save], after which e is an instance of the file.
func (p *Plugin) SavePrefab(e ecs.Entity, to asset.ID) error { return p.save(e, to, true) }

func (p *Plugin) sameFile(a, b asset.ID) bool {
	first, errA := p.app.Assets.Resolve(a)
	second, errB := p.app.Assets.Resolve(b)
	return a != "" && errA == nil && errB == nil && first == second
}

func (p *Plugin) save(e ecs.Entity, to asset.ID, linked bool) error {
	if !IsScene(string(to)) {
		return fmt.Errorf("cannot save to %s: a scene's name ends in %s", to, Extension)
	}
	old, unread := p.app.Assets.Read(to)
	if unread == nil && p.sameFile(p.Source(e), to) && p.untouched(e, old) {
		return nil
	}
	text, err := p.Encode(e)
	if err != nil {
		return err
	}
	c := change{Files: []file{{to, text}}}
	if err := p.try(c.Files[0], nil); err != nil {
		return fmt.Errorf("%s is not saved, since it could not be loaded again: %w", p.r.Describe(e), err)
	}
	if unread != nil || !bytes.Equal(old, text) {
		if err := p.write(to, text); err != nil {
			return err
		}
	}
	if linked {
		c.From = e.Bits()
	}
	if !p.journal.Simulating() {
		if p.journal.Playing() {
			return nil // the replay brings the change
		}
		p.journal.Note(changeCommand, encode(c))
	}
	return p.applyChange(c)
}

// untouched reports whether e is still just what a file's text makes.
func (p *Plugin) untouched(e ecs.Entity, text []byte) bool {
	p.sync()
	t := p.versions[p.links.Read(e).Version]
	if t == nil || t.hash != xxhash.Sum64(text) {
		return false
	}
	n, err := p.newCapture(e).against(t.instance)
	return err == nil && n.Empty()
}

// try checks a file's new text, gives its root to use unless that is nil, and keeps
// nothing of the text.
func (p *Plugin) try(f file, use func(*object) error) error {
	before := p.library
	next, _, err := before.with([]file{f})
	if err != nil {
		return err
	}
	p.library = next
	o, err := p.ready(f.ID, nil)
	if err == nil && use != nil {
		err = use(o)
	}
	p.library = before
	clear(before.templates)
	for id, d := range next.documents { // instances may have been made of the prefabs
		if before.documents[id] == nil && !p.sameFile(id, f.ID) {
			before.documents[id] = d
		}
	}
	return err
}

// IsScene reports whether a file's name is that of a scene.
func IsScene(name string) bool { return strings.HasSuffix(strings.ToLower(name), Extension) }

func isPlayers(id asset.ID) bool {
	assign, _, _ := strings.Cut(strings.ToLower(string(id)), ":")
	return assign == "user" || assign == "temp"
}

func (p *Plugin) write(to asset.ID, text []byte) error {
	if isPlayers(to) {
		return p.app.Assets.Write(to, text)
	}
	name, err := p.app.Assets.Path(to)
	if err != nil || p.journal.Playing() { // a replay leaves the game's files alone
		return err
	} else if !filepath.IsAbs(name) {
		return fmt.Errorf("cannot save to %s: it is not in a folder on disk", to)
	}
	if err = os.MkdirAll(filepath.Dir(name), 0o755); err == nil {
		err = wholefile.Replace(name, text)
	}
	if err != nil {
		return fmt.Errorf("cannot save to %s: %w", to, err)
	}
	return nil
}
