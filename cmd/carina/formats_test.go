package main

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/carina-engine/carina/internal/format/nanim"
	"github.com/carina-engine/carina/internal/format/obj"
	"github.com/carina-engine/carina/internal/format/renderpath"
	"github.com/carina-engine/carina/internal/glsl"
)

// The ways in which editors save one text. Each starts from line feeds, with one at the end.
var spellings = map[string]func(string) string{
	"as it is":          func(s string) string { return s },
	"byte order mark":   func(s string) string { return "\ufeff" + s },
	"CRLF":              func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"CR":                func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
	"no last line end":  func(s string) string { return strings.TrimSuffix(s, "\n") },
	"further line ends": func(s string) string { return s + "\n \n\n" },
	"all of Notepad's":  func(s string) string { return "\ufeff" + strings.ReplaceAll(strings.TrimSuffix(s, "\n"), "\n", "\r\n") },
}

// Every text file in testdata/formats is read for one of these results.
var readings = []struct {
	formats string
	read    func() string
	want    []string
}{
	{"game.toml, and all that probe.js reads", printedBy("run . --headless --frames 10 --assign user=user"), []string{
		`module ["un été\ndeux trois"]`,
		`json [{"name":"Zoë","sizes":[1,2.5]},{"name":"Zoë","sizes":[1,2.5]}]`,
		`input [["space","pad:a"],["escape","pad:b"]]`,
		`prefs ["Zoë",0.5]`, `scene [2.5]`, `n2 [3]`, `grid [6]`,
		`fr.toml ["un été\ndeux"]`, `de.xml ["fünf\nsechs"]`,
		`tiled [[2,1],"home:sheet.png"]`, `layout ["thé\nvert"]`,
		`keys [7]`, `effect [13]`, `graph ["Slide",1.5]`, `tree [7]`,
	}},
	// The image's width and the font's line spacing place the inner window.
	{"layout, scheme, looknfeel, imageset, font", printedBy("inspect sign.layout --load elm.scheme --json"), []string{`"sign/inside":[11,46,50,20]`}},
	{"glTF", printedBy("inspect slide.gltf --json"), []string{`{"name":"Slide","duration":2}`, `"max":[4,5,0]`}},
	{"OBJ", printedBy("inspect wedge.obj --json"), []string{`"triangles":1`, `"max":[2,3,1]`}},
	{"n3d2", printedBy("inspect sail.n3d2 --json"), []string{`"triangles":1`, `"max":[6,7,0]`}},
	{"console script", printedBy("console sum.tcl"), []string{"été 5\n"}},
	{"MTL", readMaterial, []string{"red [1 0 0.25 1]"}},
	{"nanim2", readCurves, []string{"[[1 0 0 0] [3 0 0 4]]"}},
	{"render path, shader, include", readRenderPath, []string{"strength 0.25", "#define GREEN", "1.0", "vec4(strength, GREEN, 0, 1); }"}},
}

func TestEveryTextFormatReadsAlikeHoweverItIsSaved(t *testing.T) {
	samples := os.DirFS("testdata/formats")
	first := map[string]string{}
	for name, respell := range spellings {
		var files []string
		err := fs.WalkDir(samples, ".", func(file string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := fs.ReadFile(samples, file)
			text := string(data)
			if !strings.HasSuffix(file, ".png") {
				text = respell(strings.ReplaceAll(text, "\r\n", "\n")) // as git may have checked it out
			}
			files = append(files, file, text)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		t.Run(name, func(t *testing.T) {
			consoleHome(t, files...)
			for _, r := range readings {
				got := r.read()
				for _, want := range r.want {
					if !strings.Contains(got, want) {
						t.Errorf("%s: no %s in\n%s", r.formats, want, got)
					}
				}
				if other, known := first[r.formats]; known && got != other {
					t.Errorf("%s: got\n%s\nand in another spelling\n%s", r.formats, got, other)
				}
				first[r.formats] = got
			}
		})
	}
}

// printedBy gives a command's output, or in place of that its failure or warnings.
func printedBy(args string) func() string {
	return func() string {
		status, out, log := command(strings.Fields(args)...)
		if status != 0 || log != "" {
			return fmt.Sprintf("status %d: %s", status, log)
		}
		return out
	}
}

func readMaterial() string {
	data, _ := os.ReadFile("wedge.obj") // an empty one has no material
	file, warnings, err := obj.Decode(data, os.ReadFile)
	if err != nil || len(warnings) > 0 || len(file.Materials) != 1 {
		return fmt.Sprint(err, warnings)
	}
	return fmt.Sprint(file.Materials[0].Name, " ", file.Materials[0].BaseColor)
}

func readCurves() string {
	data, _ := os.ReadFile("turn.nanim2") // an empty one is refused
	file, err := nanim.Decode(data)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(file.Keys)
}

type workingFolder struct{}

func (workingFolder) Resolve(_, reference string) string { return reference }

func (workingFolder) Read(id string) (renderpath.File, error) {
	data, err := os.ReadFile(id)
	return renderpath.File{ID: id, Name: id, Data: data}, err
}

// readRenderPath gives the words that the driver would get for the path's own pass.
func readRenderPath() string {
	file, _ := workingFolder{}.Read("dusk.xml") // an empty one is refused
	path, err := renderpath.Parse(file, workingFolder{})
	if err != nil {
		return err.Error()
	}
	for _, pass := range append(path.Passes, path.Screen...) {
		if pass.Name == "tint" {
			source, err := glsl.Assemble("", "main", func(string) ([]byte, error) { return []byte(`#include "user"`), nil }, pass.Shader.Code)
			if err != nil {
				return err.Error()
			}
			return fmt.Sprint("strength ", path.Variables["strength"].Value[0], strings.Fields(source.Text()))
		}
	}
	return "no such pass"
}
