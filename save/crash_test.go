package save_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/save"
)

// ledger counts saves, with bytes that follow from the count and do not compress.
type ledger struct {
	Count uint64
	Noise [4096]uint64
}

func (l *ledger) next() {
	l.Count++
	random := rand.NewPCG(l.Count, 0)
	for i := range l.Noise {
		l.Noise[i] = random.Uint64()
	}
}

func bare() (*app.App, *save.Plugin, *ledger) {
	a, saves := app.New(), &save.Plugin{}
	if err := a.Use(saves); err != nil {
		panic(err)
	}
	return a, saves, ecs.Resource[ledger](a.World)
}

func init() {
	// It prints a dot for each save that it has been told is done.
	roles["saver"] = func(args []string) {
		_, saves, l := bare()
		for err := saves.LoadNow(args[0]); err == nil; fmt.Print(".") {
			l.next()
			if err = saves.SaveNow(args[0], nil); err != nil {
				panic(err)
			}
		}
	}
}

func TestKillsNeverLoseTheLastGoodSave(t *testing.T) {
	kills := 200
	if testing.Short() {
		kills = 10
	}
	dir := t.TempDir()
	file := filepath.Join(dir, "s.save")
	a, saves, l := bare()
	defer func() { _ = a.Close() }()
	if err := saves.SaveNow(file, nil); err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range kills {
		cmd := child("saver", file)
		out, err := cmd.StdoutPipe()
		if err != nil || cmd.Start() != nil {
			t.Fatal("cannot start a process", err)
		}
		first, _ := out.Read(make([]byte, 1))
		time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
		_ = cmd.Process.Kill()
		rest, _ := io.ReadAll(out)
		_ = cmd.Wait()
		told := l.Count + uint64(first+len(rest))
		for _, c := range []struct {
			name  string
			least uint64
		}{{"s.previous.save", told - 1}, {"s.save", told}} {
			err := saves.LoadNow(filepath.Join(dir, c.name))
			if err != nil || first == 0 || l.Count < c.least || l.Count > c.least+1 {
				t.Fatalf("after %d saves, %s holds number %d: %v", told, c.name, l.Count, err)
			}
		}
	}
	drafts, _ := filepath.Glob(filepath.Join(dir, ".*.tmp"))
	t.Logf("%d kills left %d drafts", kills, len(drafts))
	for _, draft := range drafts {
		if err := os.Chtimes(draft, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	err := saves.SaveNow(file, nil)
	if left, _ := os.ReadDir(dir); err != nil || len(left) != 2 {
		t.Errorf("the next save left %v: %v", left, err)
	}
}
