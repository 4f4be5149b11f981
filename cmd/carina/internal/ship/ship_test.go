package ship

import (
	"archive/zip"
	"bytes"
	"context"
	"debug/pe"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/pack"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// tree enters a new folder with files that hold their own names.
func tree(t *testing.T, names ...string) string {
	top, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Chdir(top)
	for _, name := range names {
		must(t, os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(name), 0o600))
	}
	return top
}

func zipped(t *testing.T, file, name string) {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	entry, err := w.Create(name)
	must(t, err)
	_, err = io.WriteString(entry, name)
	must(t, err, w.Close(), os.WriteFile(file, b.Bytes(), 0o600))
}

func TestOnlyTheGamesFilesArePacked(t *testing.T) {
	top := tree(t, strings.Fields(`game/main.ts game/main.test.ts game/carina.d.ts game/tsconfig.json game/main.go game/go.mod game/.env game/.git/config
		game/editor/tool.ts game/screenshots/menu.png game/node_modules/a/a.js game/testdata/a game/old/.carina-build game/old/game game/Game.EXE
		game/art/a.blend game/art/raw/b.png game/art/c.png game/maps/raw/d.json game/maps/editor/e.json game/maps/screenshots/f.png game/tools/g.js
		art/h.png art/.hidden art/h.blend private/key`)...)
	must(t, os.WriteFile("game/game.toml", []byte("build.exclude = ['*.blend', 'art/raw', '/tools/']"), 0o600), os.WriteFile("game/game", []byte("\x7fELF"), 0o600),
		os.Symlink("../private/key", "game/key"), os.Symlink("..", "game/maps/up"), os.Symlink("../art/h.png", "game/h.png"), os.Symlink("gone", "game/broken"))
	var log strings.Builder
	home := filepath.Join(top, "game")
	files, err := collect(t.Context(), io.Discard, cli.Layout{Dir: home, Folders: map[string]string{"home": home, "art": filepath.Join(top, "art")}}, "", &log)
	must(t, err)
	slices.Sort(files)
	want := "art:h.png home:art/c.png home:game.toml home:h.png home:main.ts home:maps/editor/e.json home:maps/raw/d.json home:maps/screenshots/f.png"
	if got := strings.Join(files, " "); got != want {
		t.Errorf("packed %s, want %s", got, want)
	}
	if text := log.String(); strings.Count(text, "warning") != 3 || !strings.Contains(text, "key") {
		t.Errorf("want a warning for each of three links, got %s", text)
	}

	// Of a game that embeds its assets, only the manifest and what that assigns.
	files, err = collect(t.Context(), io.Discard, cli.Layout{Dir: home, Folders: map[string]string{"art": filepath.Join(top, "art")}}, "", &log)
	if got := strings.Join(files, " "); err != nil || got != "art:h.png home:game.toml" {
		t.Errorf("packed %s: %v", got, err)
	}
}

func TestANameMeansTheSameInThePackAsOnDisk(t *testing.T) {
	top := tree(t, "game/a.txt", "game/inner/b.png", "art/models/c.txt", "art/textures/Wood.png", "art/notes.txt", "artful/d.txt")
	zipped(t, "game/base.zip", "in/e.txt")
	zipped(t, "art/more.zip", "in/f.txt")
	must(t, os.Mkdir("game/empty", 0o700))
	folders := map[string]string{}
	for name, dir := range map[string]string{
		"home": "game", "inner": "game/inner", "meshes": "art/models", "textures": "art/textures", "base": "game/base.zip/in", "more": "art/more.zip/in", "ful": "artful",
	} {
		folders[name] = filepath.Join(top, dir)
	}
	var archive bytes.Buffer
	_, err := collect(t.Context(), &archive, cli.Layout{Dir: folders["home"], Folders: folders}, "", io.Discard)
	must(t, err)
	p, err := pack.Open(bytes.NewReader(archive.Bytes()), int64(archive.Len()))
	must(t, err)
	disk, packed := asset.New(), asset.New()
	for _, assign := range p.Assigns {
		must(t, disk.AssignDir(assign.Name, folders[assign.Name]), packed.AssignFS(assign.Name, p.Folder(assign.Place)))
	}
	disk.OnWarning(func(string) {})
	packed.OnWarning(func(string) {})
	found := 0
	for _, id := range []asset.ID{
		"a.txt", "inner:b.png", "inner:../a.txt", "meshes:../textures/Wood.png", "textures:wood.PNG", "../art/models/c.txt", "ful:d.txt", "base:e.txt", "base.zip/in/e.txt", "more:f.txt",
		"meshes:../notes.txt", "../../../../etc/passwd", "../../pack.json", "meshes:gone", "empty",
	} {
		want, wantErr := disk.Read(id)
		got, err := packed.Read(id)
		wantName, _ := disk.Resolve(id)
		if name, _ := packed.Resolve(id); !bytes.Equal(got, want) || (err == nil) != (wantErr == nil) || name != wantName {
			t.Errorf("%s is %s with %q (%v) in the pack, and %s with %q (%v) on disk", id, name, got, err, wantName, want, wantErr)
		} else if err == nil {
			found++
		}
	}
	if _, err := packed.List("empty"); found != 10 || err != nil {
		t.Errorf("found %d files, want 10; the empty folder: %v", found, err)
	}
}

func TestABuildReplacesOnlyWhatABuildMade(t *testing.T) {
	tree(t)
	write := func(ctx context.Context, files ...output) error {
		out, err := claim("a/out")
		if err != nil {
			return err
		}
		return out.write(ctx, files)
	}
	expect := func(want string) {
		t.Helper()
		entries, err := os.ReadDir("a/out")
		must(t, err)
		var got []string
		for _, entry := range slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == markerName }) {
			data, _ := os.ReadFile("a/out/" + entry.Name())
			got = append(got, entry.Name()+"="+string(data))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("the folder has %v, want %s", got, want)
		}
	}
	must(t, write(t.Context(), output{"old", 0o777, text("1")}), os.WriteFile("a/out/mine", []byte("kept"), 0o600))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, err := range []error{
		write(t.Context(), output{"old", 0o777, text("2")}, output{"full", 0o666, func(io.Writer) error { return io.ErrShortWrite }}),
		write(t.Context(), output{"mine", 0o777, text("2")}),
		write(cancelled, output{"old", 0o777, text("2")}),
	} {
		if err == nil {
			t.Error("a build that should fail did not")
		}
	}
	expect("mine=kept old=1")
	must(t, os.WriteFile("a/beside", nil, 0o600), os.WriteFile("a/out/"+markerName, []byte(markerHead+"\r\nold\r\n../beside\r\n"), 0o600))
	must(t, write(t.Context(), output{"new", 0o777, text("3")}))
	expect("mine=kept new=3")
	if _, err := claim("a"); err == nil || !exists("a/beside") {
		t.Errorf("a folder of the user's was claimed or changed: %v", err)
	}
}

func TestAWindowsProgramGetsNoConsole(t *testing.T) {
	header := pe.OptionalHeader64{Magic: 0x20b, Subsystem: pe.IMAGE_SUBSYSTEM_WINDOWS_CUI, NumberOfRvaAndSizes: 16}
	program := append([]byte("MZ"), make([]byte, 0x3a)...)
	for _, part := range []any{uint32(0x40), []byte("PE\x00\x00"), pe.FileHeader{Machine: pe.IMAGE_FILE_MACHINE_AMD64, SizeOfOptionalHeader: 240}, header} {
		program, _ = binary.Append(program, binary.LittleEndian, part)
	}
	f, err := pe.NewFile(bytes.NewReader(forPlayers(program)))
	must(t, err)
	if header.Subsystem = pe.IMAGE_SUBSYSTEM_WINDOWS_GUI; *f.OptionalHeader.(*pe.OptionalHeader64) != header {
		t.Errorf("the header is %+v", f.OptionalHeader)
	}
}

func TestLicencesAreFoundWhereverAModuleIs(t *testing.T) {
	if own, err := os.ReadFile("../../../../LICENSE"); err != nil || string(own) != engineLicence {
		t.Errorf("engine-licence.txt must be a copy of LICENSE: %v", err)
	}
	top := tree(t, "cache/x.org/!big@v1.0.0/LICENSE", "cache/x.org/!big@v1.0.0/c/COPYING.md", "cache/x.org/!big@v1.0.0/license.go", "cache/x.org/!big@v1.0.0/testdata/LICENSE",
		"game/go.mod", "game/cmd/main.go", "game/vendor/x.org/kept/NOTICE", "fork/LICENSE-MIT")
	for module, want := range map[*debug.Module]int{
		{Path: "x.org/Big", Version: "v1.0.0"}: 2, {Path: "x.org/kept"}: 1, {Path: "x.org/a", Replace: &debug.Module{Path: "../fork"}}: 1, {Path: "x.org/gone"}: 0,
	} {
		n := noticeList{first: map[string]string{}}
		if found := n.addModule(module, moduleDir(module, filepath.Join(top, "cache"), filepath.Join(top, "game/cmd"))); len(n.first) != want || found != (want > 0) {
			t.Errorf("%s: want %d licences, got %s", module.Path, want, &n.text)
		}
	}
}
