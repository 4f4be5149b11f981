package browser

import (
	"sync/atomic"

	"github.com/fsnotify/fsnotify"
)

// The least seconds between two looks at the disk, and the most where it cannot be watched.
const (
	restTime = 0.2
	pollTime = 2
)

// watcher says when some folders may have changed.
type watcher struct {
	notify     *fsnotify.Watcher
	dirs       map[string]bool
	blind      bool // the system has refused to watch one
	touched    atomic.Bool
	rested     float32
	generation uint64 // of the assets, which a new assign raises
}

func (w *watcher) touch() { w.touched.Store(true) }

func (w *watcher) due(dt float32, generation uint64) bool {
	if w.rested += dt; generation != w.generation || w.blind && w.rested >= pollTime {
		w.generation = generation
		w.touch()
	}
	return w.rested >= restTime && w.touched.Load()
}

// reset comes before the folders are read again.
func (w *watcher) reset() {
	w.rested = 0
	w.touched.Store(false)
}

// follow watches some folders, in place of those before.
func (w *watcher) follow(dirs map[string]bool) {
	if w.notify == nil {
		notify, err := fsnotify.NewWatcher()
		if w.blind = err != nil; w.blind {
			return
		}
		w.notify = notify
		go w.listen(notify)
	}
	for dir := range w.dirs {
		if !dirs[dir] {
			_ = w.notify.Remove(dir) // it may have gone with the folder
		}
	}
	w.dirs, w.blind = dirs, false
	for dir := range dirs {
		if w.notify.Add(dir) != nil {
			w.blind = true
		}
	}
}

func (w *watcher) listen(notify *fsnotify.Watcher) {
	for open := true; open; w.touch() {
		select {
		case _, open = <-notify.Events:
		case _, open = <-notify.Errors:
		}
	}
}

func (w *watcher) close() {
	if w.notify != nil {
		_ = w.notify.Close() // nothing is left to do about it
	}
}
