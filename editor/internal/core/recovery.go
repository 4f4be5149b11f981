package core

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/cespare/xxhash/v2"

	"github.com/carina-engine/carina/asset"
)

const (
	keptFolder  = "user:editor/unsaved"
	keptVersion = 1
)

// keptWork is a file with one editor's unsaved documents.
type keptWork struct {
	Version   int            `json:"version"`
	Folder    string         `json:"folder"` // two copies of a game share "user:"
	Process   int            `json:"process"`
	Documents []keptDocument `json:"documents"`
}

type keptDocument struct {
	File  asset.ID `json:"file"`
	Scene bool     `json:"scene,omitempty"`
	Base  string   `json:"base"` // the digest of the file that was edited
	Text  []byte   `json:"text"`
}

type recovery struct {
	keptFile  asset.ID // empty while there is none
	keptSum   uint64
	keepAt    float64
	keptScene keptDocument
	keptStep  int
	blocked   []blockedWork
	letGo     bool // the user has quit, and been asked
}

// blockedWork is what a file of kept work has that could not be restored, as the scene
// in it needs a file that has a mistake.
type blockedWork struct {
	file      asset.ID
	scene     keptDocument
	documents []keptDocument
}

func digest(text []byte) string { return fmt.Sprintf("%016x", xxhash.Sum64(text)) }

// keepInTime keeps the unsaved work every few seconds, and a large scene less often.
func (c *Core) keepInTime() {
	const shortest, bytesPerSecond = 2, 256 << 10
	if c.now >= c.keepAt && c.gesture == nil {
		c.keepAt = c.now + max(shortest, float64(c.present.Size())/bytesPerSecond)
		c.keep()
	}
}

func (c *Core) keepAtEnd() {
	if c.letGo {
		c.dropKept()
	} else if c.started {
		c.settle()
		c.keep()
	}
}

func (c *Core) dropKept() {
	if c.keptFile != "" {
		c.Fail(c.App.Assets.Remove(c.keptFile))
	}
	c.keptFile, c.keptSum = "", 0
}

// keep writes the unsaved work, if that has changed.
func (c *Core) keep() {
	if !slices.ContainsFunc(c.open, (*opened).unsaved) {
		c.dropKept()
		return
	}
	work, sum := keptWork{Version: keptVersion, Process: os.Getpid()}, xxhash.New()
	for i, o := range c.open {
		if !o.unsaved() {
			continue
		}
		d := c.keptScene
		if i > 0 || c.keptStep != c.scene.number() || d.File != o.File() {
			text, err := o.Text()
			if err != nil {
				c.warnOfKeeping(err)
				return
			}
			if d = (keptDocument{File: o.File(), Scene: i == 0, Base: digest(o.base), Text: text}); d.Scene {
				c.keptScene, c.keptStep = d, c.scene.number()
			}
		}
		work.Documents = append(work.Documents, d)
		_, _ = fmt.Fprintln(sum, d.File, digest(d.Text)) // it cannot fail
	}
	if sum.Sum64() == c.keptSum {
		return
	} else if c.keptFile == "" {
		c.keptFile = asset.ID(keptFolder + "/" + rand.Text() + ".json")
	}
	work.Folder, _ = c.App.Assets.Path("home:") // without one, nothing can be saved anyway
	data, err := json.Marshal(work)
	if err == nil {
		err = c.App.Assets.Write(c.keptFile, data)
	}
	if c.warnOfKeeping(err); err == nil {
		c.keptSum = sum.Sum64()
	}
}

func (c *Core) warnOfKeeping(err error) {
	if err == nil {
		c.SetProblems("recovery")
	} else {
		c.SetProblems("recovery", Problem{Text: "unsaved work would not outlive a crash: " + err.Error(), Warning: true})
	}
}

// running reports whether another process of that number exists.
func running(number int) bool {
	if number <= 0 || number == os.Getpid() {
		return false
	}
	p, err := os.FindProcess(number)
	if err != nil {
		return false
	}
	defer func() { _ = p.Release() }()
	return runtime.GOOS == "windows" || p.Signal(syscall.Signal(0)) == nil
}

// offerRecovered offers the work of each editor of this game that has ended without asking.
func (c *Core) offerRecovered() {
	names, _ := c.App.Assets.List(keptFolder) // usually there is none
	home, _ := c.App.Assets.Path("home:")
	for _, name := range names {
		if !strings.HasSuffix(name, ".json") {
			continue
		}
		file, work := asset.ID(keptFolder+"/"+name), keptWork{}
		data, err := c.App.Assets.Read(file)
		if err == nil {
			err = json.Unmarshal(data, &work)
		}
		if work.Version > keptVersion {
			err = errors.New("it is from a newer release")
		}
		if err != nil {
			c.App.Log.Warn(fmt.Sprintf("the unsaved work in %s cannot be read, and is left alone: %v", c.App.Assets.Describe(file), err))
		} else if work.Folder == home && !running(work.Process) {
			c.offer(file, work.Documents)
		}
	}
}

func (c *Core) offer(file asset.ID, documents []keptDocument) {
	var names []string
	for _, d := range documents {
		switch disk, _ := c.App.Assets.Read(d.File); {
		case d.File == "":
			names = append(names, "a new scene")
		case digest(disk) != d.Base:
			names = append(names, string(d.File)+" (changed on disk since)")
		default:
			names = append(names, string(d.File))
		}
	}
	c.Prompter.Ask("Unsaved work", "The editor ended with unsaved changes to "+strings.Join(names, ", ")+".", []string{"Restore", "Discard", "Not Now"}, func(button int) {
		switch button {
		case 0:
			c.afterAsking(c.open, func() { c.recoverAll(file, documents) })
		case 1:
			c.Fail(c.App.Assets.Remove(file))
		}
	})
}

func (c *Core) recoverAll(file asset.ID, documents []keptDocument) {
	var err error
	left := blockedWork{file: file}
	for _, d := range documents {
		restore := c.recoverText
		if d.Scene {
			restore = c.recoverScene
		}
		failed := restore(d)
		if failed == nil {
			continue
		}
		if err, left.documents = errors.Join(err, failed), append(left.documents, d); d.Scene {
			left.scene = d
			c.SetProblems("restore "+string(file), c.ProblemOf(failed.Error()))
		}
	}
	if left.scene.Scene {
		c.blocked = append(c.blocked, left)
	}
	if c.keep(); err != nil {
		c.Fail(fmt.Errorf("not all was restored, and it will be offered again once this is repaired: %w", err))
	} else if len(c.bySource["recovery"]) == 0 {
		c.Fail(c.App.Assets.Remove(file))
	}
}

// retryRecovery offers again the scenes that can be restored by now.
func (c *Core) retryRecovery() {
	blocked := c.blocked
	c.blocked = nil
	for _, b := range blocked {
		if c.hooks.Scenes.Check(cmp.Or(b.scene.File, newSceneName), b.scene.Text) != nil {
			c.blocked = append(c.blocked, b)
		} else {
			c.SetProblems("restore " + string(b.file))
			c.offer(b.file, b.documents)
		}
	}
}

func (c *Core) recoverScene(d keptDocument) error {
	c.SetMode(Editing)
	if d.File == "" || d.File != c.scene.file {
		text, err := c.readScene(d.File)
		if err == nil {
			_, err = c.Levels.SwitchNow(d.File)
		}
		if err != nil { // it is new, or its file is gone or broken, which a save will see
			if text, err = nil, c.emptyScene(); err != nil {
				return err
			}
		}
		c.scene.adopt(d.File, text)
		c.hooks.Guests = nil
		c.sceneReplaced()
	}
	return c.scene.Restore(d.Text)
}

func (c *Core) recoverText(d keptDocument) error {
	if errors.Is(c.App.Assets.Exists(d.File), fs.ErrNotExist) {
		if err := c.WriteFile(d.File, nil); err != nil {
			return err
		}
	}
	if err := c.OpenText(d.File, 0); err != nil {
		return err
	}
	return c.front.Restore(d.Text)
}
