package loader

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/scriptjs/internal/compile"
)

const (
	namespace  = "script"
	mostErrors = 5
)

// rewritten is the syntax that esbuild must express in older terms.
var rewritten = map[string]bool{
	"async-generator": false, "for-await": false, "dynamic-import": false, "import-meta": false,
	"exponent-operator": false, // goja's varies with the CPU; this makes it Math.pow
}

// link reads the files that entry imports. It bundles them only for the errors:
// that is how esbuild tells whether every imported name exists.
func (b *batch) link(entry *Module) error {
	setup := func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: ".*"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if args.Kind == api.ResolveEntryPoint {
				return api.OnResolveResult{Path: string(entry.ID), Namespace: namespace}, nil
			} else if args.Path == Engine {
				return api.OnResolveResult{Path: Engine, Namespace: namespace}, nil
			}
			b.mu.Lock()
			defer b.mu.Unlock()
			from := b.module(asset.ID(args.Importer))
			if from.Imports[args.Path] == nil {
				m, err := b.resolve(from, args.Path)
				if err != nil {
					return api.OnResolveResult{}, fmt.Errorf("cannot import %q: %w", args.Path, err)
				}
				from.Imports[args.Path] = m
			}
			if args.Kind == api.ResolveJSImportStatement {
				from.static[args.Path] = true
			}
			return api.OnResolveResult{Path: string(from.Imports[args.Path].ID), Namespace: namespace}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".*"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			if args.Path == Engine {
				stub := `let x; export { x as "` + strings.Join(b.engine, `", x as "`) + `" };`
				return api.OnLoadResult{Contents: &stub}, nil
			}
			b.mu.Lock()
			defer b.mu.Unlock()
			m := b.module(asset.ID(args.Path))
			return api.OnLoadResult{Contents: &m.source, Loader: m.syntax}, nil
		})
	}
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{"entry"}, Bundle: true, Format: api.FormatESModule, LogLevel: api.LogLevelSilent,
		LogOverride: map[string]api.LogLevel{"import-is-undefined": api.LogLevelError},
		Plugins:     []api.Plugin{{Name: namespace, Setup: setup}},
	})
	return b.explain(entry, result.Errors)
}

var missingExport = regexp.MustCompile(`^No matching export in "(?P<file>.*)" for import "(?P<name>.*)"$|` +
	`^Import "(?P<name>.*)" will always be undefined because (?:there is no matching export in|the file) "(?P<file>.*)"`)

// explain words esbuild's errors. Those that name no file belong to m.
func (b *batch) explain(m *Module, messages []api.Message) (err error) {
	named := func(file string) *Module { return b.module(asset.ID(strings.TrimPrefix(file, namespace+":"))) }
	for _, message := range messages[:min(len(messages), mostErrors)] {
		place, text := m.Name, message.Text
		if at := message.Location; at != nil {
			if other := named(at.File); other != nil {
				place = other.Name
			}
			place += fmt.Sprintf(":%d:%d", at.Line, 1+utf8.RuneCountInString(at.LineText[:min(at.Column, len(at.LineText))]))
		}
		switch match := missingExport.FindStringSubmatch(text); {
		case match != nil:
			file, name := match[1]+match[4], match[2]+match[3]
			if other := named(file); other != nil {
				text = fmt.Sprintf("%s has no export %q%s", other.Name, name, suggest.Hint(name, other.exports()))
			} else {
				text = fmt.Sprintf("%q has no export %q%s", Engine, name, suggest.Hint(name, b.engine))
			}
		case strings.HasPrefix(text, "Top-level await"):
			text = "this await must be inside an async function, such as (async () => { ... })()"
		case message.PluginName == "":
			text = "SyntaxError: " + text
		}
		err = errors.Join(err, fmt.Errorf("%s: %s", place, text))
	}
	return err
}

// exports lists the names that m exports itself.
func (m *Module) exports() []string {
	result := api.Build(api.BuildOptions{
		Stdin:  &api.StdinOptions{Contents: m.source, Loader: m.syntax},
		Format: api.FormatESModule, Metafile: true, LogLevel: api.LogLevelSilent,
	})
	var meta struct {
		Outputs map[string]struct{ Exports []string }
	}
	_ = json.Unmarshal([]byte(result.Metafile), &meta) // no names, no hint
	for _, output := range meta.Outputs {
		return output.Exports
	}
	return nil
}

// compile gives a program to m and to what it imports.
func (b *batch) compile(m *Module) error {
	if m.Program != nil {
		return nil
	}
	result := m.transform(api.TransformOptions{
		Loader: m.syntax, Sourcefile: filepath.Base(m.Name), LogLevel: api.LogLevelSilent,
		Format: api.FormatCommonJS, Target: api.ES2022, Supported: rewritten,
		Sourcemap: api.SourceMapExternal, SourcesContent: api.SourcesContentExclude,
		Banner: "(function (require, module, exports) {", Footer: "})",
	})
	if len(result.Errors) > 0 {
		return b.explain(m, result.Errors)
	}
	m.orderImports(result.Code)
	positions := parseSourceMap(result.Map)
	tree, err := parser.ParseFile(nil, m.Name, string(result.Code), 0, parser.WithDisableSourceMaps)
	if list, ok := errors.AsType[parser.ErrorList](err); ok && positions != nil {
		at := list[0].File.Position(list[0].Offset)
		_, _, line, column, _ := positions.Source(at.Line, at.Column)
		return fmt.Errorf("%s:%d:%d: SyntaxError: %s", m.Name, line, column+1, list[0].Message)
	}
	if err == nil {
		tree.File.SetSourceMap(positions)
		markProps(tree, result.Code)
		compile.Expose(tree)
		checkGrowth(tree)
		m.Program, err = goja.CompileAST(tree, true)
	}
	if syntax, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok && syntax.File != nil {
		at := syntax.File.Position(syntax.Offset)
		return fmt.Errorf("%s:%d:%d: SyntaxError: %s", m.Name, at.Line, at.Column+1, syntax.Message)
	} else if err != nil {
		return fmt.Errorf("%s: %w", m.Name, err)
	}
	for _, specifier := range slices.Sorted(maps.Keys(m.Imports)) {
		if err := b.compile(m.Imports[specifier]); err != nil {
			return err
		}
	}
	return nil
}

// parseSourceMap returns nil for a file without code.
func parseSourceMap(data []byte) *sourcemap.Consumer {
	var fields map[string]any
	if json.Unmarshal(data, &fields) != nil || fields["mappings"] == "" {
		return nil
	}
	// The consumer finds nothing beyond the last mapping, so one more follows.
	fields["mappings"] = fmt.Sprint(fields["mappings"], ";AAAA")
	data, _ = json.Marshal(fields)
	positions, _ := sourcemap.Parse("", data)
	return positions
}
