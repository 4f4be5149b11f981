package cegui

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/carina-engine/carina/internal/testenv"
)

// parse reads a file by its extension, and returns its struct and its warnings.
func parse(name string, data []byte) (any, []string, error) {
	switch filepath.Ext(name) {
	case ".scheme":
		return warned(ParseScheme(name, data))
	case ".imageset":
		return warned(ParseImageset(name, data))
	case ".font":
		return warned(ParseFont(name, data))
	case ".looknfeel":
		return warned(ParseLooks(name, data))
	}
	return warned(ParseLayout(name, data))
}

func warned[T any](file *T, err error) (any, []string, error) {
	if err != nil {
		return nil, nil, err
	}
	return file, reflect.ValueOf(file).Elem().FieldByName("Warnings").Interface().([]string), nil
}

func TestRealFilesRead(t *testing.T) {
	dir := testenv.Shared(t, "cegui")
	for _, ext := range []string{"scheme", "imageset", "font", "looknfeel", "layout"} {
		names, _ := filepath.Glob(filepath.Join(dir, "*", "*", "*."+ext))
		if len(names) < 5 {
			t.Errorf("found only %d .%s files", len(names), ext)
		}
		for _, name := range names {
			data, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			mistakes := 0
			if filepath.Base(name) == "OD.looknfeel" {
				mistakes = 8 // OperatorDims with one operand
			}
			if _, warnings, err := parse(name, data); err != nil || len(warnings) != mistakes {
				t.Errorf("error %v, warnings %q", err, warnings)
			}
		}
	}
}

func BenchmarkParseLooks(b *testing.B) {
	data, err := os.ReadFile(filepath.Join(testenv.Shared(b, "cegui"), "v0.8", "looknfeel", "TaharezLook.looknfeel"))
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if _, err := ParseLooks("TaharezLook.looknfeel", data); err != nil {
			b.Fatal(err)
		}
	}
}
